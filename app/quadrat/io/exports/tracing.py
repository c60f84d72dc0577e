"""The outlines of a class map's patches, traced with arrays and strip by strip.

An outline's corners, sorted along the rows, pair up into its horizontal edges, and sorted down the columns
into its vertical ones. So a corner is all that has to be kept until its patch is whole.
On a large map this is four times as fast as GDAL 3.10's tracer, in less than half the memory.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from quadrat.arrays import Array, ClassCodes
from quadrat.features.patches import number_patches
from quadrat.io.raw_band import RawBand
from quadrat.legend import NO_CLASS
from quadrat.progress import Progress
from quadrat.tiles import Window

_STRIP_PIXELS = 2**21
_CORNERS_AT_ONCE = 2**21
# A corner's horizontal edge runs east, its vertical edge runs south, and its patch lies between the two.
_EAST, _SOUTH, _CONVEX = 1, 2, 4
_CORNER = np.dtype([("patch", np.int32), ("row", np.int32), ("column", np.int32), ("kind", np.uint8)])


class Outlines(NamedTuple):
    """Some whole patches. Each one's first ring is its outer one, and rings end where they began."""

    patches: Array
    """The number of each patch in `Patches`."""
    ring_counts: Array
    """The rings of each patch."""
    ring_sizes: Array
    """The points of each ring."""
    rows: Array
    columns: Array

    def polygons(self) -> Array:
        """A Shapely polygon for each patch, with x as the column and y as the row."""
        import shapely

        offsets = [np.r_[0, np.cumsum(counts)] for counts in (self.ring_sizes, self.ring_counts)]
        points = np.column_stack([self.columns, self.rows]).astype(float)
        return np.asarray(shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, offsets))


class Patches(NamedTuple):
    """The patches of a map: pixels of one code that are joined by their sides. Number 0 is nodata."""

    of_piece: Array
    """The patch of each piece, which is a patch's part in one strip."""
    codes: ClassCodes
    pixels: Array
    last_strips: Array


def find_patches(codes: RawBand, progress: Progress) -> Patches:
    links, columns = [], [np.zeros((3, 1), np.int32)]
    codes_above, pieces_above = np.zeros((2, codes.window.width), np.int64)
    for number, (_, values, pieces, first) in enumerate(_pieces(codes, progress)):
        joined = (values[0] == codes_above) & (codes_above != NO_CLASS)
        links.append([pieces_above[joined], pieces[0, joined]])
        codes_above, pieces_above = values[-1], pieces[-1].copy()
        own = (pieces - (first - 1)).clip(0).ravel()
        sizes = np.bincount(own)
        own_codes = np.zeros(len(sizes), codes.dtype)
        own_codes[own] = values.ravel()
        columns.append(np.array([own_codes, sizes, np.full(len(sizes), number)], np.int32)[:, 1:])
    (own_codes, sizes, strip_numbers), ends = np.hstack(columns), np.hstack(links)
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(len(sizes),) * 2)
    count, of_piece = connected_components(graph, directed=False)
    patch_codes, last_strips = np.zeros(count, codes.dtype), np.zeros(count, np.int32)
    patch_codes[of_piece] = own_codes
    np.maximum.at(last_strips, of_piece, strip_numbers)
    return Patches(of_piece, patch_codes, np.bincount(of_piece, sizes).astype(np.int64), last_strips)


def numbered_strips(codes: RawBand, patches: Patches, progress: Progress) -> Iterator[tuple[Window, Array]]:
    """Each strip of the map, and the number of the patch at each of its pixels."""
    for strip, _, pieces, _ in _pieces(codes, progress):
        yield strip, patches.of_piece[pieces]


def outlines(codes: RawBand, patches: Patches, progress: Progress) -> Iterator[Outlines]:
    """Each patch as soon as it is whole."""
    last = len(list(codes.strips(_STRIP_PIXELS))) - 1
    waiting: dict[int, list[Array]] = defaultdict(list)
    above = np.zeros((1, codes.window.width), np.int32)
    for number, (strip, numbers) in enumerate(numbered_strips(codes, patches, progress)):
        own = np.concatenate([above, numbers, np.zeros_like(above)[: number == last]])
        above, corners = own[-1:].copy(), _corners(np.pad(own, ((0, 0), (1, 1))), strip.row)
        # A patch's last corners are found with the strip after its own last.
        due = np.minimum(patches.last_strips[corners["patch"]] + 1, last)
        for later in np.flatnonzero(np.bincount(due)).tolist():
            waiting[later].append(corners[due == later])
        for batch in _batches(waiting.pop(number, [])):
            progress(strip.row / codes.window.height)
            yield _traced(batch)


def _pieces(codes: RawBand, progress: Progress) -> Iterator[tuple[Window, Array, Array, int]]:
    """Each strip, its codes, its pieces numbered on from the strip before, and the first of those numbers."""
    first = 1
    for strip in codes.strips(_STRIP_PIXELS):
        progress(strip.row / codes.window.height)
        values = codes.read(strip)
        pieces, count = number_patches(values)
        yield strip, values, np.add(pieces, first - 1, out=pieces, where=values != NO_CLASS), first
        first += count


def _corners(patches: Array, first_row: int) -> Array:
    """Those inside `patches`, along the rows; of two at one place, the western first."""
    across, down = patches[:, 1:] != patches[:, :-1], patches[1:] != patches[:-1]
    rows, columns = np.nonzero((across[1:] | across[:-1]) & (down[:, 1:] | down[:, :-1]))
    places, width = rows * patches.shape[1] + columns, patches.shape[1]
    around = [patches.ravel()[places + step] for step in (0, 1, width, width + 1)]
    owners, kinds = np.empty((len(places), 4, 2), np.int32), np.empty((4, 2), np.uint8)
    for slot, quarter in enumerate((0, _SOUTH, _EAST, _EAST | _SOUTH)):
        own, beside, over, opposite = (around[quarter ^ turn] for turn in (0, _EAST, _SOUTH, _EAST | _SOUTH))
        # Where a patch meets itself at a point, its rings go round the other two pixels, and so stay simple.
        owners[:, slot, 0] = own * ((own != beside) & (own != over) & (own != opposite))
        owners[:, slot, 1] = beside * ((beside == over) & (beside != own))
        kinds[slot] = quarter | _CONVEX, quarter
    found = np.flatnonzero(owners)
    corners = np.empty(len(found), _CORNER)
    corners["patch"], corners["kind"] = owners.ravel()[found], kinds.ravel()[found % 8]
    corners["row"], corners["column"] = rows[found // 8] + first_row, columns[found // 8]
    return corners


def _batches(parts: list[Array]) -> Iterator[Array]:
    """The corners of whole patches, patch by patch. `parts` are used up, so that memory falls as they go."""
    if not parts:
        return
    for place, own in enumerate(parts):
        parts[place] = own[np.argsort(own["patch"], kind="stable")]
    # Every so-manieth corner of each part tells well enough where to cut.
    step = max(_CORNERS_AT_ONCE // 4096, 1)
    probes = np.sort(np.concatenate([own["patch"][::step] for own in parts]))
    cuts = probes[_CORNERS_AT_ONCE // step :: _CORNERS_AT_ONCE // step]
    for cut in [*np.unique(np.r_[cuts, cuts + 1]), np.iinfo(np.int32).max]:
        ends = [np.searchsorted(own["patch"], cut) for own in parts]
        batch = np.concatenate([own[:end] for own, end in zip(parts, ends, strict=True)])
        parts[:] = [own[end:].copy() for own, end in zip(parts, ends, strict=True)]
        if len(batch):
            batch = batch[np.argsort(batch["patch"], kind="stable")]
            yield batch


def _traced(corners: Array) -> Outlines:
    kinds, patch = corners["kind"], corners["patch"]
    is_south = kinds & _SOUTH > 0
    # Sorted by row as they are, a stable sort leaves only two corners at one place to put in order.
    down = np.argsort(patch.astype(np.int64) << 32 | corners["column"], kind="stable").astype(np.int32)
    twins = np.flatnonzero(is_south[down[1::2]]) * 2 + 1
    down[twins], down[twins + 1] = down[twins + 1], down[twins]
    partners = np.empty(len(corners), np.int32)
    partners[down[::2]], partners[down[1::2]] = down[1::2], down[::2]
    # Each horizontal edge is walked with its patch on the right.
    starts = np.arange(0, len(corners), 2, dtype=np.int32) + (is_south[::2] != (kinds[::2] & _CONVEX > 0))
    walked, heads, sizes = _cycles(partners[starts ^ 1] // 2)
    del down, partners
    order = np.column_stack([starts[walked], starts[walked] ^ 1]).ravel()
    order = np.insert(order, 2 * np.cumsum(sizes), starts[heads])
    numbers, ring_counts = np.unique(patch[2 * heads], return_counts=True)
    return Outlines(numbers, ring_counts, 2 * sizes + 1, corners["row"][order], corners["column"][order])


def _cycles(following: Array) -> tuple[Array, Array, Array]:
    """A permutation's items cycle by cycle, each from its least; those least ones; and the cycles' sizes."""
    count = len(following)

    def graph() -> Any:
        return csr_array(
            (np.ones(count), following, np.arange(count + 1, dtype=np.int32)), shape=(count, count)
        )

    cycle = connected_components(graph(), connection="strong")[1]
    heads = np.empty(cycle.max() + 1, np.int32)
    heads[cycle[::-1]] = np.arange(count, dtype=np.int32)[::-1]
    heads.sort()
    # With each cycle led on to the next, one walk in compiled code visits them all.
    next_heads = np.full(count, -1, np.int32)
    next_heads[heads] = np.roll(heads, -1)
    following = np.where(next_heads[following] < 0, following, next_heads[following])
    return breadth_first_order(graph(), 0, return_predecessors=False), heads, np.bincount(cycle)[cycle[heads]]
