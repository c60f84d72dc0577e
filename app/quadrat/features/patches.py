"""Numbers the patches of a class map: pixels of one code that are joined by their sides."""

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.legend import NO_CLASS


def number_patches(codes: ClassCodes) -> tuple[Array, int]:
    """The patch at each pixel of (rows, columns) codes, and how many patches there are.

    Patches count from 1 in the order of their first pixels, and nodata is 0. SciPy's own labelling would
    take a pass for each class. Here the rows are cut into runs of one code, and runs that touch are joined.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    flat, width = codes.ravel(), codes.shape[1]
    is_start = np.ones(flat.size, bool)
    np.not_equal(flat[1:], flat[:-1], out=is_start[1:])
    is_start[::width] = True
    starts = np.flatnonzero(is_start)
    lengths, is_class = np.diff(starts, append=flat.size), flat[starts] != NO_CLASS
    # All nodata is run 0, and so becomes patch 0.
    runs = np.cumsum(is_class, dtype=np.int32) * is_class
    run_at = np.repeat(runs, lengths)
    # Two runs that touch do so first where one of them starts.
    is_link = (flat[width:] == flat[:-width]) & (is_start[width:] | is_start[:-width])
    places = np.flatnonzero(is_link & (flat[width:] != NO_CLASS))
    upper, lower, count = run_at[places], run_at[width:][places], runs.max() + 1
    first_links = np.r_[0, np.bincount(upper, minlength=count).cumsum()].astype(np.int32)
    links = csr_array((np.ones(len(places)), lower, first_links), shape=(count, count))
    count, patch_of_run = connected_components(links, directed=False)
    return np.repeat(patch_of_run[runs].astype(np.intp), lengths).reshape(codes.shape), count - 1
