from hypothesis import given
from hypothesis import strategies as st

from quadrat.render.pagination import Strip, paginate

ROOM = 1000


def section(number, lines, figure):
    """Each strip is known by what stands in for its painter."""
    return [
        Strip(27, (number, "heading"), 26, with_next=True),
        *(Strip(18, (number, line)) for line in range(lines)),
        Strip(figure, (number, "figure"), 12, shrinks=True),
    ]


@given(st.lists(st.tuples(st.integers(10, 70), st.integers(150, 450)), min_size=5, max_size=9))
def test_everything_fits_in_order_and_no_page_is_half_empty(sections):
    strips = [strip for number, sizes in enumerate(sections) for strip in section(number, *sizes)]
    pages = paginate(strips, ROOM)
    assert [strip.paint for page in pages for _, strip in page] == [strip.paint for strip in strips]
    for page in pages:
        bottoms = [top + strip.height for top, strip in page]
        assert all(top >= above - 1e-6 for (top, _), above in zip(page, [0, *bottoms], strict=False))
        assert ROOM / 2 < bottoms[-1] <= ROOM + 1e-6
        assert not page[-1][1].with_next
