"""The manual, read from the Markdown files that ship with Quadrat. Nothing here touches the network."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QSizePolicy, QTextBrowser, QWidget

from quadrat.examples import MANUAL
from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.theme import colours
from quadrat.gui.widgets import APART, GAP, TIGHT, row
from quadrat.messages import tr

CONTENTS = MANUAL / "README.md"
_STEP_PAGES = {
    "scene": "images.md",
    "label": "labelling.md",
    "finish": "finishing.md",
    "validate": "validating.md",
    "export": "exports.md",
}
_PICTURE_WIDTH = 700


def page_for(step: str | None) -> Path:
    """The page about a step of the work, or the contents if no project is open."""
    return MANUAL / _STEP_PAGES[step] if step else CONTENTS


def anchor_of(heading: str) -> str:
    """The name by which a link finds a heading, by GitHub's rule."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def _pages_in_order() -> list[Path]:
    """The contents, then the pages in the order in which it links to them, then any others."""
    every = sorted(MANUAL.rglob("*.md"))
    linked = (MANUAL / name for name in re.findall(r"\]\(([^)#]+\.md)", CONTENTS.read_text("utf-8")))
    return [page for page in dict.fromkeys([CONTENTS, *linked, *every]) if page in every]


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Quadrat manual"))
        self.pages, self.path = _pages_in_order(), CONTENTS
        self._trail: list[tuple[Path, int]] = []
        """The pages that links were followed from, each with how far it was scrolled."""
        self.contents = QListWidget()
        self.contents.setAccessibleName(tr("Contents"))
        self.contents.setSpacing(2)
        # It is as wide as its longest title, since Qt cuts short some titles that it should wrap.
        self.contents.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.contents.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.contents.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems(
            [page.read_text("utf-8").partition("\n")[0].lstrip("# ") for page in self.pages]
        )
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName(tr("Manual"))
        self.page.setMinimumWidth(_PICTURE_WIDTH + 60)
        self.back = self.buttons.addButton(tr("Back"), QDialogButtonBox.ButtonRole.ResetRole)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.back.setAutoDefault(False)
        self.back.clicked.connect(self._go_back)
        self.page.anchorClicked.connect(self.follow)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.present(row(self.contents, self.page), confirm_text=None, width=1140, height=720, modal=False)
        self.page.setFocus()

    def show_page(self, path: Path) -> None:
        self.contents.setCurrentRow(self.pages.index(path))
        self.back.setEnabled(bool(self._trail))

    def follow(self, link: QUrl) -> None:
        """Goes to another page or heading. Any other address is only shown."""
        target = (self.path.parent / link.path()).resolve() if link.path() else self.path.resolve()
        found = next((page for page in self.pages if page.resolve() == target), None)
        if found is None or not link.isRelative():
            self.show_problem(tr("This link leads outside the manual, to {address}", address=link.toString()))
            return
        self._trail.append((self.path, self.page.verticalScrollBar().value()))
        self.show_page(found)
        heading = self.heading(link.fragment())
        top = self.page.document().documentLayout().blockBoundingRect(heading).top() if heading else 0
        self._scroll_to(round(top))

    def heading(self, anchor: str) -> QTextBlock | None:
        """The heading of the page on show that has this name in links."""
        headings = (block for block in self._blocks() if block.blockFormat().headingLevel())
        return next((block for block in headings if anchor_of(block.text()) == anchor), None)

    def _go_back(self) -> None:
        path, scrolled = self._trail.pop()
        self.show_page(path)
        self._scroll_to(scrolled)

    def _scroll_to(self, top: int) -> None:
        # Qt lays a long page out in its spare time, and until then the bar's range is too short.
        self.page.document().documentLayout().blockBoundingRect(self.page.document().lastBlock())
        self.page.verticalScrollBar().setValue(top)

    def _blocks(self) -> list[QTextBlock]:
        document = self.page.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]

    def _turn_to(self, position: int) -> None:
        self.path = self.pages[position]
        self.show_problem("")
        self.page.setMarkdown(self.path.read_text("utf-8"))
        editing = QTextCursor(self.page.document())
        editing.beginEditBlock()
        self._fit_pictures()
        self._space_out()
        editing.endEditBlock()
        self.page.document().setDocumentMargin(APART)
        self._scroll_to(0)

    def _fit_pictures(self) -> None:
        """Qt would neither look for them beside the page nor scale them smoothly."""
        document, cursor = self.page.document(), QTextCursor()
        while not (cursor := document.find("\ufffc", cursor)).isNull():
            picture = cursor.charFormat().toImageFormat()
            if (source := QImage(str(self.path.parent / picture.name()))).isNull():
                continue
            picture.setWidth(width := min(source.width(), _PICTURE_WIDTH))
            fitted = source.scaledToWidth(
                round(width * self.devicePixelRatioF()), Qt.TransformationMode.SmoothTransformation
            )
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), fitted)
            cursor.setCharFormat(picture)

    def _space_out(self) -> None:
        """Qt's Markdown takes no style sheet, and sets headings and tables tight."""
        for block in self._blocks():
            if (style := block.blockFormat()).headingLevel():
                style.setTopMargin(APART if block.blockNumber() else 0)
                style.setBottomMargin(GAP)
            # A long command wraps, or the whole page would scroll sideways.
            style.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(style)
        for table in self.page.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                ruled = table.format()
                ruled.setBorder(1)
                ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                ruled.setBorderBrush(QColor(colours().line))
                ruled.setBorderCollapse(True)
                ruled.setCellPadding(TIGHT)
                ruled.setTopMargin(GAP)
                ruled.setBottomMargin(GAP)
                table.setFormat(ruled)
