import pytest

from quadrat.io.labels.label_set import LabelClass
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.workflow.class_matching import adopt_classes, match_classes

EXISTING = [MapClass(1, "Forest", "#00ff00"), MapClass(2, "Water", "#0000ff")]


def incoming(*pairs):
    return [LabelClass(name, value=value) for name, value in pairs]


@pytest.mark.parametrize(
    ("pairs", "codes"),
    [
        ([(" water", 1), ("FOREST", 2)], [2, 1]),
        ([("2", 2), ("9", 9)], [2, None]),
        ([("Wald", 1), ("Wasser", 2)], [1, 2]),
        ([("forest", 1), ("lake", 2)], [1, 2]),
        ([("forest", 7), ("town", 2)], [1, None]),
        ([("town", None)], [None]),
    ],
)
def test_names_come_first_then_codes_of_the_same_numbering(pairs, codes):
    assert match_classes(EXISTING, incoming(*pairs)) == codes


def test_a_class_named_by_a_number_stands_for_that_number():
    existing = [MapClass(1, "300", "#000001"), MapClass(2, "0", "#000002")]
    assert match_classes(existing, incoming(("sea", 0), ("1", 1), ("town", 300))) == [2, None, 1]


def test_a_real_class_zero_keeps_its_name_and_takes_a_code_that_no_other_wants():
    classes, codes = adopt_classes([], incoming(("sea", 0), ("oak", 1), ("300", 300), ("ash", 3)))
    assert [entry.value for entry in classes] == [2, 1, 300, 3]
    assert sorted(codes.tolist()) == [1, 2, 3, 4]
    assert (classes[0].name, len({entry.colour for entry in classes})) == ("sea", 4)


def test_an_import_never_merges_different_names_by_their_code():
    classes, codes = adopt_classes(EXISTING, [LabelClass("Town", "#00ff00", 1), LabelClass("2", value=2)])
    assert codes.tolist() == [3, 2]
    assert classes[:2] == EXISTING and classes[2].colour != "#00ff00"


def test_the_analysts_pairing_is_followed():
    classes, codes = adopt_classes(EXISTING, incoming(("Lake", 5), ("Water", None)), [2, None])
    assert (codes.tolist(), classes[2].name) == ([2, 3], "Water (2)")


def test_too_many_classes_are_refused():
    with pytest.raises(QuadratError, match="255"):
        adopt_classes(EXISTING, [LabelClass(f"c{number}") for number in range(254)])
