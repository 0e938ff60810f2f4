"""The sentences of the templates, and their translations."""

from functools import cache

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from pbem.reports.templating import BUILT_IN


def forms(text):
    return (text,) if isinstance(text, str) else tuple(filter(None, text))


@cache
def sentences():
    found = extract_from_dir(BUILT_IN, [("**.j2", "jinja2")], {"**.j2": {"silent": "false"}})
    return {forms(message) for _, _, message, _, _ in found} | {("$%(amount)s",)}


@cache
def translations(code):
    with (BUILT_IN / "languages" / f"{code}.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def untranslated(code):
    if code == "en":
        return []
    done = {
        forms(each.id) for each in translations(code) if len(forms(each.string)) == len(forms(each.id)) and each.string
    }
    return sorted(text[0] for text in sentences() - done)
