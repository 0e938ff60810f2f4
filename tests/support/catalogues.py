"""The sentences of the templates, and their translations."""

import io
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
    files = sorted(BUILT_IN.glob(f"languages/{code}*.po"))
    return [message for file in files for message in read_po(io.StringIO(file.read_text())) if message.id]


def untranslated(code):
    done = {
        forms(each.id) for each in translations(code) if len(forms(each.string)) == len(forms(each.id)) and each.string
    }
    return [] if code == "en" else sorted(text[0] for text in sentences() - done)
