"""The manual in the window."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextDocument

from quadrat.examples import MANUAL
from quadrat.gui.dialogs.manual import CONTENTS, page_for
from quadrat.gui.state.step import WorkStep


def test_every_page_that_the_help_leads_to_exists():
    pages = {page_for(step) for step in (None, *WorkStep)}
    assert len(pages) == len(WorkStep) + 1 and all(page.is_file() for page in pages)


def test_f1_opens_the_page_of_the_step_in_use(on_pines):
    analyst, shown = on_pines, []
    for number in "12345":
        analyst.press(f"Alt+{number}", "F1")
        shown.append((analyst.dialog, analyst.dialog.path.name))
    manuals, names = zip(*shown, strict=True)
    assert names == ("images.md", "labelling.md", "finishing.md", "validating.md", "exports.md")
    assert len(set(manuals)) == 1


def test_every_link_between_pages_and_every_picture_works(analyst):
    analyst.press("F1")
    manual, links, pictures = analyst.dialog, {}, 0
    assert manual.path == CONTENTS and set(manual.pages) == set(MANUAL.rglob("*.md"))
    for page in manual.pages:
        manual.show_page(page)
        document, cursor = manual.page.document(), QTextCursor()
        while not (cursor := document.find("\ufffc", cursor)).isNull():
            name = QUrl(cursor.charFormat().toImageFormat().name())
            assert not document.resource(QTextDocument.ResourceType.ImageResource, name).isNull(), name
            pictures += 1
        for link in re.findall(r"\]\(((?:[\w./-]+\.md)?(?:#[\w-]+)?)\)", page.read_text("utf-8")):
            name, _, anchor = link.partition("#")
            if (target := (page.parent / name if name else page).resolve()).is_relative_to(MANUAL):
                links.setdefault((target, anchor), (page, link))
    assert pictures and any(anchor for _, anchor in links)
    for (target, anchor), (page, link) in links.items():
        manual.show_page(page)
        manual.follow(QUrl(link))
        assert manual.path == target, (page.name, link)
        if anchor:
            assert (heading := manual.heading(anchor)), (page.name, link)
            assert manual.page.viewport().rect().intersects(manual.page.cursorRect(QTextCursor(heading)))
    analyst.click(manual.back)
    assert manual.path == page


def test_a_link_to_the_web_is_only_shown(analyst):
    analyst.press("F1")
    analyst.dialog.follow(QUrl("https://example.invalid/images.md"))
    assert analyst.dialog.path == CONTENTS and "example.invalid" in analyst.dialog.problem.text()


def test_the_contents_show_every_title_whole(analyst):
    analyst.press("F1")
    contents = analyst.dialog.contents
    widths = [
        contents.fontMetrics().horizontalAdvance(contents.item(row).text()) for row in range(contents.count())
    ]
    assert max(widths) < contents.viewport().width()
