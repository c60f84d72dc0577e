"""What a model needs to know about some pixels."""

from dataclasses import dataclass

from quadrat.arrays import Array, Mask


@dataclass(frozen=True)
class Samples:
    """One row a pixel. Nothing here depends on the labels, so it can be cached from round to round."""

    spectra: Array
    """(pixels, used bands) as read: any real type, any strides."""
    context: Array | None = None
    """(pixels, context features), float32."""

    def __len__(self) -> int:
        return len(self.spectra)

    def __getitem__(self, rows: Array | slice) -> "Samples":
        return Samples(self.spectra[rows], None if self.context is None else self.context[rows])

    def where(self, chosen: Mask) -> "Samples":
        """As `self[chosen]`, but quick on whole tiles too, which lie band by band in memory."""
        return Samples(
            _where(self.spectra, chosen), None if self.context is None else _where(self.context, chosen)
        )


def _where(rows: Array, chosen: Mask) -> Array:
    return rows.T.compress(chosen, axis=1).T if rows.flags.f_contiguous else rows.compress(chosen, axis=0)
