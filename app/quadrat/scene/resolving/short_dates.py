"""Files of one place whose names differ only in numbers that may be dates, such as 180806 and 180826."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from quadrat.io.sensors.dates import DateOrder, short_date, without_short_date
from quadrat.messages import Message
from quadrat.scene.resolving.layout import revisit
from quadrat.scene.resolving.pieces import Piece
from quadrat.scene.spec import Combine, Doubt

ORDER_TITLES = {
    DateOrder.DAY_FIRST: Message("The day comes first"),
    DateOrder.MONTH_FIRST: Message("The month comes first"),
    DateOrder.YEAR_FIRST: Message("The year comes first"),
}


def date_short_names(pieces: Sequence[Piece], stated: DateOrder | None) -> None:
    """Dates them in the stated order, or else asks. Stacked by name, the dates might come in any order."""
    if any(piece.date for piece in pieces):
        return
    names = {piece: piece.entry.path.stem for piece in pieces}
    numbered = {piece: name for piece, name in names.items() if without_short_date(name) != name}
    readings = {
        order: {piece: day for piece, name in numbered.items() if (day := short_date(name, order))}
        for order in DateOrder
    }
    series = {order: days for order, days in readings.items() if len(days) == len(numbered) and _repeat(days)}
    if stated is not None and stated in series:
        for piece, day in series[stated].items():
            piece.date = day
    elif series:
        raise _which_reading(series)


def _repeat(days: dict[Piece, date]) -> bool:
    """Whether some name comes with several dates, on the same ground."""
    families: dict[str, dict[date, list[Piece]]] = defaultdict(lambda: defaultdict(list))
    for piece, day in days.items():
        families[without_short_date(piece.entry.path.stem)][day].append(piece)
    return any(len(dated) > 1 and revisit(dated) for dated in families.values())


def _which_reading(series: dict[DateOrder, dict[Piece, date]]) -> Doubt:
    piece = next(iter(next(iter(series.values()))))
    doubt = Doubt(
        "The numbers in {name} and the names beside it may be dates. Say in which order "
        "({options}), or that the files are bands of one image (--combine bands).",
        name=piece.entry.path.name,
        options=", ".join(f"--date-order {order}" for order in series),
    )
    for order in series:
        doubt.offer(ORDER_TITLES[order], date_order=order)
    return doubt.offer(Message("Bands of one image"), combine=Combine.BANDS)
