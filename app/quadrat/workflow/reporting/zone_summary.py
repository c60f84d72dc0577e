"""A table by zone in words and figures: the same in the window, the terminal and the report."""

import re

import numpy as np

from quadrat.arrays import Array
from quadrat.io.areas import SQUARE_METRES_A_HECTARE, is_small_map
from quadrat.messages import paragraph, tr
from quadrat.workflow.reporting.report_tables import Table, percent
from quadrat.workflow.zones.zone_table import NamedAreas, ZoneTable

_NAME_LIKE = re.compile(r"name|nom|label|title|名", re.I)
_LONGEST_NAME = 40


def zone_names(table: ZoneTable) -> list[str]:
    """From the field that names the zones, else from one that tells them apart, else their numbers."""
    count = len(table.shapes)

    def rank(name: str) -> tuple[bool, bool, bool]:
        values = table.layer.fields[name]
        is_distinct = len(set(values.tolist()) - {None}) >= 0.9 * count
        return is_distinct, bool(_NAME_LIKE.search(name)), values.dtype == object

    candidates = [name for name, values in table.layer.fields.items() if values.dtype.kind in "Oiu"]
    best = max(candidates, key=rank, default=None)
    values = table.layer.fields[best].tolist() if best and any(rank(best)[:2]) else [None] * count
    return [
        str(number if value in (None, "") else value)[:_LONGEST_NAME]
        for number, value in enumerate(values, 1)
    ]


def featured(table: ZoneTable) -> list[NamedAreas]:
    """What a reader looks for first: the groups or, on a map of one thing, that thing."""
    present = [each for each in table.classes if each.areas.any()]
    if table.groups or len(present) > 2:
        return list(table.groups)
    return [min(present, key=lambda each: each.areas.sum())]


def zone_summary(table: ZoneTable, most_rows: int, most_quantities: int) -> tuple[Table, str]:
    """The groups and the largest classes of the largest zones, and a caption that says what is left out."""
    classes = sorted((each for each in table.classes if each.areas.any()), key=lambda each: -each.areas.sum())
    quantities = list({each.name: each for each in (*featured(table), *classes)}.values())
    shown, chosen = (
        quantities[:most_quantities],
        np.sort(np.argsort(-table.mapped, kind="stable")[:most_rows]),
    )
    names, areas = zone_names(table), table.areas
    counts = [] if table.objects is None else [table.objects]
    unit, scale = tr("Hectares") if table.in_hectares else tr("Pixels"), 1
    if table.in_hectares and is_small_map(areas.sum()):
        unit, scale = tr("m²"), SQUARE_METRES_A_HECTARE
    digits = int(np.clip(2 - np.floor(np.log10(np.median(areas[areas > 0]) * scale)), 0, 6))

    def row(name: str, zones: Array) -> list[str]:
        whole = areas[zones].sum() or np.nan
        base = (table.mapped[zones].sum() or np.nan) if table.of_mapped else whole
        return [
            name,
            f"{areas[zones].sum() * scale:,.{digits}f}",
            *(f"{each[zones].sum():,}" for each in counts),
            *(percent(each.areas[zones].sum() / base) for each in shown),
            percent(table.no_class[zones].sum() / whole),
        ]

    headings = [
        tr("Zone"),
        unit,
        *(tr("Objects") for _ in counts),
        *(each.name[:_LONGEST_NAME] for each in shown),
        tr("No class"),
    ]
    rows = [row(names[zone], np.array([zone])) for zone in chosen]
    caption = [
        tr("Percentages are of the ground that has a class in each zone.")
        if table.of_mapped
        else tr("Percentages are of each zone's whole area."),
    ]
    if len(areas) > most_rows:
        caption.append(
            tr("These are the {shown} largest of {count:,} zones.", shown=most_rows, count=len(areas))
        )
    if len(quantities) > most_quantities:
        caption.append(tr("The smaller classes are only in the table's file."))
    return Table(headings, [*rows, row(tr("Sum of all zones"), np.arange(len(areas)))]), paragraph(*caption)
