"""Turns HTML into the lines that its sender saw. Quotes get `>` marks; after our marker, a lone `>` stands for one."""

import re
from enum import Enum, auto
from html import unescape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.reading.limits import OverLimit, Unopened
from pbem.reading.message.introductions import is_attribution
from pbem.reading.message.marks import MARKER, MAYBE_QUOTED, ORIGINAL
from pbem.reading.message.tokens import TOKEN
from pbem.reading.text import plain
from pbem.verbs import VERBS

_BLOCKS = frozenset(
    {"p", "div", "li", "tr", "ul", "ol", "table", "pre", "blockquote", "section", "hr", "dd", "dt", "center"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "address", "article", "aside", "figure", "footer", "header", "main"}
)
_UNSEEN = frozenset({"head", "style", "script", "title", "template"})
_STRUCK = frozenset({"s", "strike", "del"})
_QUOTES = re.compile("yahoo_quoted|protonmail_quote|moz-forward-container|zmail_extra")
_WRAPPERS = re.compile(f"gmail_quote|{_QUOTES.pattern}")
_SIGNATURES = re.compile(r"gmail_signature(?!_)|moz-signature|protonmail_signature_block(?!-)|^ ?Signature$")
_HEADER_BLOCKS = re.compile("divRplyFwdMsg")
_STRIKING_TAG = re.compile(rb"<(?:s|strike|del)[\s>]")
_SELECTED_CLASS = re.compile(r"\.([\w-]{1,80})\s{0,9}[,{]")
_OUTLOOK_REACTION = re.compile(r"/assets/reaction/(\w+)\.png")
_NESTING = re.compile(r"<(/?)(?!(?:br|hr|img|meta|p|li|td|tr|link|col|wbr)\b)[a-z]", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_INDENT = re.compile(r"margin(?:-left|-inline-start|-inline)?:")
_QUOTE_BAR = re.compile(r"border-(?:left|inline-start)(?!:(?:none|0))")
_HIDDEN_TEXT = re.compile(r"display: ?none[^<>]{0,300}>([^<]{0,300})")
_DEEPEST = 1000
_MOST_QUOTED_PIECES = 600
_MOST_SEARCHES = 20


class _Quote(Enum):
    OPENS = auto()
    CLOSES = auto()


class _Look(NamedTuple):
    keeps_spaces: bool = False
    is_struck: bool = False


_Step = tuple[LexborNode | str | _Quote, _Look]
"""A string ends the line, and then stands on a line of its own."""


class _Page:
    """The text so far."""

    def __init__(self, striking_classes: set[str]) -> None:
        self.striking_classes = striking_classes
        self.pieces = ["\n"]
        self.depth = 0
        self.has_marker = self.has_text = False
        self.searches_left = _MOST_SEARCHES

    @property
    def skips_quotes(self) -> bool:
        """A player may type into a quote above our marker, so only what follows that can be left out."""
        return self.has_marker or len(self.pieces) > _MOST_QUOTED_PIECES

    def write(self, text: str) -> None:
        marks = ">" * self.depth
        self.has_text = self.has_text or not (marks or text.isspace() or text == ">\n")
        if marks:
            self.has_marker = self.has_marker or bool(MARKER.search(text))
            start = marks + " " if self.pieces[-1].endswith("\n") else ""
            text = start + text[:-1].replace("\n", f"\n{marks} ") + text[-1]
        self.pieces.append(text)

    def line(self, text: str) -> None:
        if not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")
        if text:
            self.write(text + "\n")

    def text_of(self, node: LexborNode, separator: str = "") -> str:
        """Empty after the first few times, since nested elements would each give the same text again."""
        self.searches_left -= 1
        return node.text(separator=separator) if self.searches_left >= 0 else ""

    def ends_with_attribution(self) -> bool:
        last = "".join(self.pieces[-20:]).rstrip().rpartition("\n")[2]
        return is_attribution(last[-400:], quote_follows=True)


def html_to_text(html: str) -> str:
    _check_depth(html)
    tree = LexborHTMLParser(html)
    page = _Page(_striking_classes(tree) if "line-through" in html else set())
    todo: list[_Step] = [(tree.body, _Look())] if tree.body else []
    while todo:
        node, look = todo.pop()
        if isinstance(node, _Quote):
            page.depth += 1 if node is _Quote.OPENS else -1
            page.line("" if page.depth else ">")
        elif page.depth and page.skips_quotes:
            continue
        elif isinstance(node, str):
            (page.write if node == " " else page.line)(node)
        elif node.tag in ("-text", "img"):
            text = _shown(node, look)
            if text and (text != " " or not page.pieces[-1].endswith(("\n", " "))):
                page.write(text)
        elif node.tag == "br":
            page.write("\n")
        elif node.tag and node.tag not in _UNSEEN and not node.tag.startswith("-"):
            todo += reversed(_enter(node, look, page))
    return "".join(page.pieces)


def hidden_preview(html: str) -> str:
    """The first words that this HTML hides. In a quote of our mail, they open its preview."""
    found = _HIDDEN_TEXT.search(html)
    return unescape(found[1]) if found else ""


def may_strike(html: str) -> bool:
    lower = html.encode().lower()  # many times quicker to search
    return b"line-through" in lower or bool(_STRIKING_TAG.search(lower))


def _striking_classes(tree: LexborHTMLParser) -> set[str]:
    rules = "".join(sheet.text() for sheet in tree.css("style")).split("}")
    return {name for rule in rules if "line-through" in rule for name in _SELECTED_CLASS.findall(rule)}


def _shown(node: LexborNode, look: _Look) -> str:
    """What is seen of a text or a picture. Struck text leaves only its line breaks."""
    text = _emoji(node) if node.tag == "img" else node.text_content or ""
    text = text if look.keeps_spaces else _SPACES.sub(" ", text)
    return "\n" * text.count("\n") if look.is_struck else text


def _emoji(picture: LexborNode) -> str:
    """Some programs send an emoji as a picture. Outlook's reactions are named as in its plain text."""
    if reaction := _OUTLOOK_REACTION.search(picture.attributes.get("src") or ""):
        return f"[{reaction[1]}] "
    name = picture.attributes.get("alt") or ""
    return "" if name.isascii() or any(map(str.isalnum, name)) else name


def _enter(node: LexborNode, look: _Look, page: _Page) -> list[_Step]:
    attributes = node.attributes
    style = "".join((attributes.get("style") or "").split()).lower()
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".rstrip()
    if "display:none" in style:
        return []
    strikes = node.tag in _STRUCK or "line-through" in style or not page.striking_classes.isdisjoint(names.split())
    look = _Look(look.keeps_spaces or node.tag == "pre" or "white-space:pre" in style, look.is_struck or strikes)
    before, after = _frame(node, style, names, page)
    steps = [before, *node.iter(include_text=True), after]
    return [(step, look) for step in steps if step is not None]


def _frame(node: LexborNode, style: str, names: str, page: _Page) -> tuple[str | _Quote | None, str | _Quote | None]:
    """What stands before and after an element's content."""
    if node.tag == "blockquote":
        if names or page.depth or _is_quote(node, style, page):
            return _Quote.OPENS, _Quote.CLOSES
        if not _INDENT.search(style):  # some programs indent like this, and some quote
            return MAYBE_QUOTED, ">"
    elif _QUOTES.search(names) and ("yahoo" in names or not _holds_blockquote(node)):
        return _Quote.OPENS, _Quote.CLOSES
    if _SIGNATURES.search(names) and not _was_typed_into(node, page):
        return "-- ", ">"
    if _HEADER_BLOCKS.search(names):
        return ORIGINAL, ""
    if node.tag in ("td", "th"):
        return None, " "
    return ("", "") if node.tag in _BLOCKS else (None, None)


def _is_quote(blockquote: LexborNode, style: str, page: _Page) -> bool:
    """Editors also use a blockquote to indent."""
    if blockquote.attributes.keys() & {"type", "cite"} or _QUOTE_BAR.search(style) or page.ends_with_attribution():
        return True
    if blockquote.parent and _WRAPPERS.search(blockquote.parent.attributes.get("class") or ""):
        return "border:none" not in style
    text = page.text_of(blockquote)
    return bool(MARKER.search(text) or TOKEN.search(text))


def _was_typed_into(signature: LexborNode, page: _Page) -> bool:
    """The writer does not see where the signature's element begins."""
    return not page.has_text or plain(page.text_of(signature, " ").strip()[:20]).partition(" ")[0].upper() in VERBS


def _holds_blockquote(node: LexborNode) -> bool:
    """Then the element is a wrapper, and may also hold answers between the quoted parts."""
    return any(child.tag == "blockquote" for child in node.iter())


def _check_depth(html: str) -> None:
    """An HTML parser's time grows with the square of the nesting."""
    if html.count("<") > _DEEPEST:
        depth = 0
        for closing in _NESTING.findall(html):
            depth = max(0, depth - 1) if closing else depth + 1
            if depth > _DEEPEST:
                raise OverLimit(Unopened.HTML_DEPTH, _DEEPEST)
