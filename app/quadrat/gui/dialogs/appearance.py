"""Theme and language."""

from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.theme import apply_theme
from quadrat.gui.widgets import choice, label
from quadrat.messages import tr


class PreferencesDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Theme and language"))
        system = (tr("As the system"), "system")
        self.theme = choice(
            tr("Theme"), [system, (tr("Light"), "light"), (tr("Dark"), "dark")], remembered("theme")
        )
        self.language = choice(
            tr("Language"), [system, ("English", "en"), ("简体中文", "zh_CN")], remembered("language")
        )
        note = label(tr("The language changes when Quadrat next starts."), wrap=True, muted=True)
        self.present(form(self.theme, self.language), note, confirm_text=tr("OK"), width=340)

    def confirm(self) -> None:
        remember("theme", self.theme.currentData())
        remember("language", self.language.currentData())
        apply_theme()
