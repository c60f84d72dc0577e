"""Gathers Quadrat's texts into the Chinese catalogue, compiles it, and lists what is untranslated.

Translate in Qt Linguist (pyside6-linguist) or a text editor and run this again, or run it with --ask.
"""

import argparse
import ast
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from quadrat.render.language import CATALOGUE, CHINESE, CONTEXT

PACKAGE = Path(__file__).resolve().parents[1] / "app" / "quadrat"
COMPILED = CATALOGUE
SOURCE = COMPILED.with_suffix(".ts")


def gather_templates(package: Path = PACKAGE) -> list[str]:
    """In place of lupdate, which would want each class of error named, and skips what is not a literal.

    The command line and the API stay English.
    """
    paths = {*package.rglob("*.py")} - {
        *package.glob("cli/**/*.py"),
        *package.glob("api/*.py"),
        package / "messages.py",
    }
    nodes = [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes(), path))]
    classes = [node for _, node in nodes if isinstance(node, ast.ClassDef)]
    makers = {"tr", "Message", "QuadratError"}
    while heirs := {each.name for each in classes if makers & {*map(ast.unparse, each.bases)}} - makers:
        makers |= heirs
    templates = set()
    for path, node in nodes:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in makers:
            match node.args:
                case [ast.Constant(str(template))]:
                    templates.add(template)
                case _:
                    raise SystemExit(f"{path}, line {node.lineno}: the template must be a string literal.")
    return sorted(templates)


def read_translations(path: Path = SOURCE) -> dict[str, str]:
    return {
        message.findtext("source", ""): message.findtext("translation", "")
        for message in ElementTree.parse(path).iter("message")
    }


def write_translations(translations: Mapping[str, str], path: Path = SOURCE) -> None:
    root = ElementTree.Element("TS", version="2.1", language=CHINESE, sourcelanguage="en")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for template, text in translations.items():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = template
        ElementTree.SubElement(message, "translation", {} if text else {"type": "unfinished"}).text = text
    ElementTree.indent(root)
    body = ElementTree.tostring(root, "unicode", short_empty_elements=False)
    path.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n{body}\n', "utf-8", newline="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ask", action="store_true", help="read each missing translation from the input")
    ask = parser.parse_args().ask
    known = read_translations()
    translations = {template: known.get(template, "") for template in gather_templates()}
    for template in sorted(known.keys() - translations.keys()):
        print(f"Dropped: {template}\n         {known[template]}")
    for template in [template for template, text in translations.items() if not text]:
        print(f"Untranslated: {template}", flush=True)
        if ask:
            translations[template] = sys.stdin.readline().rstrip("\n")
    write_translations(translations)
    lrelease = Path(sysconfig.get_path("scripts"), "pyside6-lrelease")
    subprocess.run([lrelease, SOURCE, "-qm", COMPILED], check=True)
    return 0 if all(translations.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
