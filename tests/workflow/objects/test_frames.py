from hypothesis import given
from hypothesis import strategies as st

from quadrat.tiles import Window
from quadrat.workflow.objects.frames import frame_at, frame_side, frames_over

sides, shares = st.integers(1, 20_000), st.floats(0, 0.999)


@given(sides, sides, shares, shares, st.floats(5, 50_000), st.floats(0.01, 1000))
def test_a_click_lies_well_inside_a_frame_that_its_view_has_encoded(
    height, width, down, across, view, metres
):
    extent, x, y = Window(0, 0, height, width), across * width, down * height
    side = frame_side(view, metres, extent)
    frame = frame_at((x, y), side, extent)
    assert frame in frames_over(Window(int(y), int(x), 1, 1).grown(40).clipped(extent), side, extent)
    near = Window(int(y), int(x), 1, 1).grown(side // 8 - 1).clipped(extent)
    assert near.clipped(frame) == near
