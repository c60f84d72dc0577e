import importlib.util
import re
from pathlib import Path
from string import Formatter

import pytest
from PySide6.QtCore import QTranslator

from quadrat.render.language import CATALOGUE, CONTEXT

_spec = importlib.util.spec_from_file_location(
    "translate", Path(__file__).parents[1] / "packaging/translate.py"
)
translate = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(translate)
TRANSLATIONS = translate.read_translations()


def test_every_text_is_translated_and_none_is_left_over():
    translated = {template for template, text in TRANSLATIONS.items() if text}
    assert translated == set(translate.gather_templates()), "run packaging/translate.py"


def test_the_compiled_catalogue_is_current():
    compiled = QTranslator()
    assert compiled.load(str(CATALOGUE))
    assert {template: compiled.translate(CONTEXT, template) for template in TRANSLATIONS} == TRANSLATIONS


@pytest.mark.parametrize(
    "kept",
    [
        lambda text: {part[1:] for part in Formatter().parse(text) if part[1] is not None},
        lambda text: re.findall(r"\(\*[^)]*\)$", text),
        lambda text: re.findall(r"&(\w)", text.upper()),
        lambda text: text.endswith("…"),
    ],
    ids=["placeholders", "file patterns", "mnemonics", "ellipses"],
)
def test_a_translation_keeps_its(kept):
    assert [
        template for template, text in TRANSLATIONS.items() if text and kept(text) != kept(template)
    ] == []


def test_texts_are_found_in_every_kind_of_error_but_not_in_commands(tmp_path):
    (tmp_path / "cli").mkdir()
    (tmp_path / "cli" / "run.py").write_text("tr('command')")
    (tmp_path / "kinds.py").write_text("class Far(Near): pass\nclass Near(QuadratError): pass")
    (tmp_path / "use.py").write_text("raise Far('a ' '{b}', b=Message('c'))")
    assert translate.gather_templates(tmp_path) == ["a {b}", "c"]


@pytest.mark.parametrize("call", ["tr(name)", "Message(f'{name}')", "QuadratError('a' + name)"])
def test_a_template_that_is_not_a_literal_is_refused(tmp_path, call):
    (tmp_path / "use.py").write_text(f"\n{call}")
    with pytest.raises(SystemExit, match=r"use\.py, line 2"):
        translate.gather_templates(tmp_path)


def test_the_catalogue_reads_back(tmp_path):
    translations = {" px": " 像元", "&File <{a}>": "文件(&F) <{a}>", "New": ""}
    translate.write_translations(translations, tmp_path / "a.ts")
    assert translate.read_translations(tmp_path / "a.ts") == translations
