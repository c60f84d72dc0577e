"""The cloud masks of known products. A name proposes how to read one, and its values confirm that."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.mask_codes import NOT_ZERO, MaskCodes


class Scheme(NamedTuple):
    codes: MaskCodes
    fits: Callable[[Array], object] = lambda _: True
    """Is shown the distinct values of a sample of the mask."""
    product: str = ""
    """A pattern that the file's name must also match."""


# Landsat Collection 2: dilated cloud, cirrus, cloud and shadow. Its confidence bits make every value large.
_QA_PIXEL = Scheme(MaskCodes(bits=(1, 2, 3, 4), fill_bits=(0,)), lambda values: values.max() > 4096)
# Sentinel-2: defective, cloud shadow, cloud of medium and high probability, and cirrus.
_SCL = Scheme(MaskCodes((1, 3, 8, 9, 10), fill_values=(0,)), lambda values: 4 <= values.max() <= 11)
# Harmonized Landsat and Sentinel-2: cloud, next to cloud, and shadow. Its aerosol level is in bits 6 and 7.
_HLS = Scheme(
    MaskCodes(bits=(1, 2, 3), fill_values=(255,)), lambda values: ((values > 5) & (values < 255)).any()
)
# Fmask's own classes, and Digital Earth Australia's numbering of them: cloud and shadow.
_FMASK = Scheme(MaskCodes((2, 4), fill_values=(255,)))
_DEA = Scheme(MaskCodes((2, 3), fill_values=(0,)), lambda values: 5 in values)
# MODIS vegetation indices: cloudy.
_RELIABILITY = Scheme(MaskCodes((3,), fill_values=(-1, 255)))
_FLAG = Scheme(NOT_ZERO, lambda values: np.isin(values, (0, 1, 255)).all())

_SCHEMES = {
    "QA_PIXEL": [Scheme(_QA_PIXEL.codes)],
    # Landsat Collection 1, surface reflectance: shadow and cloud. Level 1: cloud.
    "PIXEL_?QA": [Scheme(MaskCodes(bits=(3, 5), fill_bits=(0,)))],
    "(T[12]|RT)_BQA": [Scheme(MaskCodes(bits=(4,), fill_bits=(0,)))],
    "CFMASK(?!_CONF)": [_FMASK],
    "SCL|SCENE_CLASSIFICATION": [Scheme(_SCL.codes)],
    "QA60": [Scheme(MaskCodes(bits=(10, 11)))],
    "OA_FMASK": [Scheme(_DEA.codes)],
    "FMASK": [Scheme(_HLS.codes, product=r"HLS|V2\.\d\.FMASK"), _HLS, _DEA, _FMASK],
    # FORCE: the two bits of the cloud state, and shadow.
    "QAI": [Scheme(MaskCodes(bits=(1, 2, 3), fill_bits=(0,)))],
    # Theia's MAJA: any kind of cloud or shadow, and the edge of the swath.
    r"CLM_(R\d|XS)": [Scheme(NOT_ZERO)],
    r"EDG_(R\d|XS)": [Scheme(MaskCodes(fill_values=(1,)))],
    "PIXEL_RELIABILITY": [_RELIABILITY],
    # MODIS surface reflectance: the two bits of the cloud state, and shadow.
    "STATE_(1KM|500M|250M)": [Scheme(MaskCodes(bits=(0, 1, 2)))],
    # sits gives this name to the mask of every product.
    "CLOUDS?(_?MASK)?(?!_(FREE|PROB|QA|DIST|FLAG))|CLM": [
        _FLAG,
        _QA_PIXEL,
        _SCL._replace(product=r"S2|SENTINEL|MSI|T\d\d[A-Z]{3}"),
        Scheme(_HLS.codes, product="HLS"),
        _RELIABILITY._replace(product="M[OY]D13"),
    ],
}
_NAMED_CODES = {"SCL": _SCL, "QA_PIXEL": _QA_PIXEL, "HLS": _HLS, "FMASK": _FMASK, "QAI": _SCHEMES["QAI"][0]}


def mask_schemes(name: str) -> list[Scheme]:
    """The ways of reading a file or a band of this name as a mask, the likeliest first; none for imagery."""
    name = re.sub("[ -]", "_", name.upper())
    found = (own for word, own in _SCHEMES.items() if re.search(rf"(?<![A-Z\d])({word})(?![A-Z])", name))
    return next(found, [])


def confirmed_codes(schemes: list[Scheme], file_name: str, sample: Callable[[], Array]) -> MaskCodes | None:
    """Of the first scheme that fits. `sample` gives the distinct values, and is called only in doubt."""
    if len(schemes) == 1 or not len(values := sample()):
        return schemes[0].codes
    fitting = (each for each in schemes if re.search(each.product, file_name.upper()) and each.fits(values))
    return next((scheme.codes for scheme in fitting), None)


def product_codes(name: str) -> MaskCodes | None:
    """For an analyst who names the product's mask, such as SCL, in place of its codes."""
    scheme = _NAMED_CODES.get(name.strip().upper())
    return scheme.codes if scheme else None
