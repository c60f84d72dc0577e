import pytest

from quadrat.cli.scene_options import band_positions
from quadrat.messages import QuadratError


def test_bands_are_counted_from_one():
    assert band_positions("7, 2 - 4;3") == (1, 2, 3, 6)


@pytest.mark.parametrize("text", ["0", "5-2", "red", "-1", "1-99999999"])
def test_other_lists_are_refused(text):
    with pytest.raises(QuadratError, match="not a list of bands"):
        band_positions(text)
