"""From labels on pixels, and from a field of declared classes, to one label a parcel."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.io.labels.label_set import LabelClass, distinct_classes
from quadrat.labels import ALONE, UNASKED, Labels
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import Message, QuadratError
from quadrat.workflow.class_matching import adopt_classes

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

# Where labels of several classes lie in a parcel, the leading one needs this share of them.
_CLEAR_MAJORITY = 2 / 3
# The window counts the labelled parcels at every refresh, and a table may hold millions of labels.
_REDUCED: WeakKeyDictionary[Labels, tuple[str, tuple[Labels, list[Message]]]] = WeakKeyDictionary()


def own_answers(parcels: "Parcels", labels: Labels) -> Labels:
    """Those that were given to a parcel as such: a lone label on its anchor."""
    lone = labels[labels.groups == ALONE]
    return lone[(parcels.at(lone.pixels) >= 0) & (parcels.anchored(lone.pixels) == lone.pixels)]


def by_parcel(parcels: "Parcels", labels: Labels) -> tuple[Labels, list[Message]]:
    """One label for each labelled parcel, on its anchor; and notes on the labels that went to none.

    An answer about the parcel itself decides. Otherwise the points and regions in it vote. A region votes
    only in the parcels that it was meant for, and not in those whose edges it strays over.
    """
    known = _REDUCED.get(labels)
    if known is None or known[0] != parcels.digest:
        known = _REDUCED[labels] = parcels.digest, _reduced(parcels, labels)
    return known[1]


def _reduced(parcels: "Parcels", labels: Labels) -> tuple[Labels, list[Message]]:
    answers, named = own_answers(parcels, labels), labels.named
    numbers, groups = parcels.at(named.pixels), named.distinct_groups
    outside = int(np.count_nonzero(numbers < 0))
    inside = np.flatnonzero(numbers >= 0)
    _, pair, shared = np.unique(
        groups[inside] * len(parcels) + numbers[inside], return_inverse=True, return_counts=True
    )
    is_meant = 2 * shared[pair] >= np.minimum(
        np.bincount(groups)[groups[inside]], parcels.sizes[numbers[inside]]
    )
    voting = inside[is_meant]
    voted, codes, shares = leading_codes(numbers[voting], named.codes[voting])
    pixels, is_clear = parcels.anchors[voted], shares >= _CLEAR_MAJORITY
    notes = []
    if outside:
        notes.append(
            Message("Labelled pixels that lie in no parcel, and are not used: {count:,}.", count=outside)
        )
    if mixed := int(np.count_nonzero(~is_clear & ~answers.holds(pixels))):
        notes.append(
            Message(
                "Parcels left unlabelled, since they hold labels of several classes: {count:,}.", count=mixed
            )
        )
    return Labels.of(pixels[is_clear], codes[is_clear], ALONE, UNASKED).updated([answers]), notes


def check_labelled(parcels: "Parcels", labels: Labels) -> None:
    if not len(labels):
        raise QuadratError(
            "None of the labels gives a class to a parcel of {path}. Check that they cover the same ground.",
            path=parcels.layer.path,
        )


def leading_codes(
    numbers: Array, codes: ClassCodes, counts: Array | None = None
) -> tuple[Array, Array, Array]:
    """Each distinct parcel number, the code that most of its entries have, and that code's share of them.

    `counts` says how many times each entry counts.
    """
    keys, entry = np.unique(numbers.astype(np.int64) * (MAX_CLASSES + 1) + codes, return_inverse=True)
    votes = np.bincount(entry, counts)
    owners, own_codes = np.divmod(keys, MAX_CLASSES + 1)
    order = np.lexsort((-votes, owners))
    winners = order[np.diff(owners[order], prepend=-1) > 0]
    return owners[winners], own_codes[winners], votes[winners] / np.bincount(owners, votes)[owners[winners]]


def declarations(
    parcels: "Parcels", classes: Sequence[MapClass], renamed: Sequence[LabelClass] = ()
) -> tuple[list[MapClass], Labels]:
    """The classes with the declared ones added, and each declared parcel's code on its anchor.

    `renamed` stand in for the field's own classes, one for one.
    """
    if parcels.declared is None:
        return list(classes), Labels()
    distinct, places = distinct_classes(parcels.layer.path, renamed or parcels.declared.classes)
    known, codes = adopt_classes(classes, distinct)
    declared = np.append(codes[places], NO_CLASS)[parcels.declared.class_indices]
    placed = (declared != NO_CLASS) & (parcels.sizes > 0)
    return known, Labels.of(parcels.anchors[placed], declared[placed])
