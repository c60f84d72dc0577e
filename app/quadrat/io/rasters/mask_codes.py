"""Which values of a mask or a quality band hide a pixel."""

import re
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.messages import QuadratError

_MOST_LISTED = 65536


@dataclass(frozen=True)
class MaskCodes:
    values: tuple[int, ...] = ()
    """The values that hide a pixel; or, if `is_inverted`, the only ones that do not."""
    bits: tuple[int, ...] = ()
    """A pixel is also hidden if any of these bits is set. The lowest bit is 0."""
    is_inverted: bool = False
    fill_values: tuple[int, ...] = ()
    fill_bits: tuple[int, ...] = ()
    """These two mark a pixel as having no data, and not as clouded."""
    factor: int = 1
    """What the stored values must be multiplied by to give the codes."""

    def is_cloud(self, flags: Array, nodata: float | None = None) -> Mask:
        """Where the mask itself has no data, it says nothing."""
        is_listed = _matches(self._codes(flags), self.values, self.bits)
        if not self.is_inverted:
            return is_listed
        return np.asarray(
            ~(is_listed | np.isnan(flags) | _matches(flags, () if nodata is None else (nodata,), ()))
        )

    def is_fill(self, flags: Array) -> Mask:
        """Where a quality band's values say that nothing was measured. The shape is that of `flags`."""
        return _matches(self._codes(flags), self.fill_values, self.fill_bits)

    def _codes(self, flags: Array) -> Array:
        return flags if self.factor == 1 else np.rint(flags * float(self.factor))

    def __str__(self) -> str:
        """The hiding codes, as `parse_mask_codes` reads them."""
        prefix = "bits " if self.bits else "not " if self.is_inverted else ""
        return prefix + ",".join(map(str, self.bits or self.values))


NOT_ZERO = MaskCodes((0,), is_inverted=True)


def parse_mask_codes(text: str) -> MaskCodes:
    """Reads `3,8-10`, `not 4,5,6` or `bits 1-3`."""
    found = re.fullmatch(
        r"\s*(not|bits?)?[\s:]*((?:\d{1,5}(?:-\d{1,5})?(?:[,;，\s]+|$)){1,256})", text.lower()
    )
    spans = (
        [[int(end) for end in span.split("-")] for span in re.findall(r"[\d-]+", found[2])] if found else []
    )
    numbers = tuple(sorted({number for span in spans for number in range(span[0], span[-1] + 1)}))
    is_bits = bool(found and (found[1] or "").startswith("bit"))
    if not (found and numbers) or numbers[-1] >= (32 if is_bits else _MOST_LISTED):
        raise QuadratError(
            "“{text}” is no list of a mask's codes. Write the values that hide a pixel as 3,8-10, the only "
            "values that do not as not 4,5,6, or the bits that do as bits 1-3.",
            text=text,
        )
    return MaskCodes(bits=numbers) if is_bits else MaskCodes(numbers, is_inverted=bool(found[1]))


def _matches(flags: Array, values: tuple[float, ...], bits: tuple[int, ...]) -> Mask:
    found = np.isin(flags, values, kind="sort")
    if bits:
        found |= np.nan_to_num(flags).astype(np.int64) & sum(1 << bit for bit in bits) != 0
    return found
