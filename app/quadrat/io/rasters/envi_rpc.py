"""A satellite's camera model (RPCs) as an ENVI header lists it, under `rpc info`."""

from rasterio.rpc import RPC

_SCALARS = (
    "line_off", "samp_off", "lat_off", "long_off", "height_off",
    "line_scale", "samp_scale", "lat_scale", "long_scale", "height_scale",
)  # fmt: skip
_POLYNOMIALS = ("line_num_coeff", "line_den_coeff", "samp_num_coeff", "samp_den_coeff")
_TERMS = 20
_LENGTH = len(_SCALARS) + len(_POLYNOMIALS) * _TERMS


def format_rpc_info(rpcs: RPC) -> list[str]:
    numbers = [getattr(rpcs, name) for name in _SCALARS]
    numbers += [term for name in _POLYNOMIALS for term in getattr(rpcs, name)]
    # The last three are the row and column of a subset within its scene, and a flag for ENVI's own use.
    return [repr(float(number)) for number in (*numbers, 0, 0, 0)]


def parse_rpc_info(text: str) -> RPC | None:
    """None if the list is missing or incomplete."""
    try:
        numbers = [float(item) for item in text.strip("{}").split(",")]
    except ValueError:
        return None
    if len(numbers) < _LENGTH:
        return None
    if len(numbers) >= _LENGTH + 2:
        numbers[0] -= numbers[_LENGTH]
        numbers[1] -= numbers[_LENGTH + 1]
    starts = range(len(_SCALARS), _LENGTH, _TERMS)
    polynomials = {name: numbers[at : at + _TERMS] for name, at in zip(_POLYNOMIALS, starts, strict=True)}
    return RPC(**dict(zip(_SCALARS, numbers, strict=False)), **polynomials)
