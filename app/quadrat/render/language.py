"""Choosing the language of the window and of all that it draws and reports."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from quadrat.examples import RESOURCES
from quadrat.messages import set_translator

ENGLISH, CHINESE = "en", "zh_CN"
CATALOGUE = RESOURCES / "translations" / f"quadrat_{CHINESE}.qm"
CONTEXT = "Quadrat"
# Without these, a system that is not Chinese may draw the characters in their Japanese forms.
CHINESE_FONTS = ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"]

_installed: list[QTranslator] = []


def first_known_language(tags: Iterable[str]) -> str:
    """The tags are a user's languages in order of preference, such as "zh-Hans-SG"."""
    for locale in map(QLocale, tags):
        if locale.script() == QLocale.Script.SimplifiedHanScript:
            return CHINESE
        if locale.language() == QLocale.Language.English:
            break
    return ENGLISH


def use_language(preference: str | None) -> None:
    """Any preference but a known language follows the system. Call it before making widgets."""
    if preference not in (ENGLISH, CHINESE):
        preference = first_known_language(QLocale.system().uiLanguages())
    set_translator(str)
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    if preference == CHINESE:
        ours, qts = QTranslator(), QTranslator()
        ours.load(str(CATALOGUE))
        set_translator(lambda template: ours.translate(CONTEXT, template) or template)
        qts.load(f"qtbase_{CHINESE}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        QCoreApplication.installTranslator(qts)
        _installed.append(qts)


def current_language() -> str:
    return CHINESE if _installed else ENGLISH
