"""Turns HTML into the lines that its sender saw. Quotes get `>` marks; after our marker, a lone `>` stands for one."""

import re
from enum import Enum, auto
from html import unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.reading.limits import OverLimit, TooBig
from pbem.reading.message.introductions import is_attribution
from pbem.reading.message.marks import MARKER, MAYBE_QUOTED, ORIGINAL
from pbem.reading.message.tokens import TOKEN

_BLOCKS = frozenset(
    {"p", "div", "li", "tr", "ul", "ol", "table", "pre", "blockquote", "section", "hr", "dd", "dt", "center"}
    | {"h1", "h2", "h3", "h4", "h5", "h6", "address", "article", "aside", "figure", "footer", "header", "main"}
)
_UNSEEN = frozenset({"head", "style", "script", "title", "template", "s", "strike", "del"})
_QUOTES = re.compile("gmail_quote|yahoo_quoted|protonmail_quote|moz-forward-container|zmail_extra")
_SIGNATURES = re.compile(r"gmail_signature(?!_)|moz-signature|protonmail_signature_block(?!-)|^ ?Signature$")
_HEADER_BLOCKS = re.compile("divRplyFwdMsg")
_STRUCK_OR_HIDDEN = re.compile("display:none|line-through")
_NESTING = re.compile(r"<(/?)(?!(?:br|hr|img|meta|p|li|td|tr|link|col|wbr)\b)[a-z]", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_INDENT = re.compile(r"margin(?:-left|-inline-start|-inline)?:")
_QUOTE_BAR = re.compile(r"border-(?:left|inline-start)(?!:(?:none|0))")
_UNMARKED_BLOCKQUOTE = re.compile(r"<blockquote(?![^<>]{0,300}(?:cite|class=|border-left))")
_HIDDEN_TEXT = re.compile(r"display: ?none[^<>]{0,300}>([^<]{0,300})")
_DEEPEST = 1000
_MOST_QUOTED_PIECES = 600
_MOST_SEARCHES = 20


class _Quote(Enum):
    OPENS = auto()
    CLOSES = auto()


_Step = tuple[LexborNode | str | _Quote, bool]
"""A node, or a string that ends the line and then stands on a line of its own; and whether spaces are kept."""


class _Page:
    """The text so far."""

    def __init__(self) -> None:
        self.pieces = ["\n"]
        self.depth = 0
        self.has_marker = False
        self.searches_left = _MOST_SEARCHES

    @property
    def skips_quotes(self) -> bool:
        """A player may type into a quote above our marker, so only what follows that can be left out."""
        return self.has_marker or len(self.pieces) > _MOST_QUOTED_PIECES

    def write(self, text: str) -> None:
        marks = ">" * self.depth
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

    def ends_with_attribution(self) -> bool:
        last = "".join(self.pieces[-20:]).rstrip().rpartition("\n")[2]
        return is_attribution(last[-400:], quote_follows=True)


def html_to_text(html: str) -> str:
    _check_depth(html)
    body = LexborHTMLParser(html).body
    page = _Page()
    todo: list[_Step] = [(body, False)] if body else []
    while todo:
        node, verbatim = todo.pop()
        if isinstance(node, _Quote):
            page.depth += 1 if node is _Quote.OPENS else -1
            page.line("" if page.depth else ">")
        elif page.depth and page.skips_quotes:
            continue
        elif isinstance(node, str):
            (page.write if node == " " else page.line)(node)
        elif node.tag == "-text":
            text = node.text_content or ""
            text = text if verbatim else _SPACES.sub(" ", text)
            if text and (text != " " or not page.pieces[-1].endswith(("\n", " "))):
                page.write(text)
        elif node.tag == "br":
            page.write("\n")
        elif node.tag and node.tag not in _UNSEEN and not node.tag.startswith("-"):
            todo += reversed(_enter(node, verbatim, page))
    return "".join(page.pieces)


def hidden_preview(html: str) -> str:
    """The first words that this HTML hides. In a quote of our mail, they open its preview."""
    found = _HIDDEN_TEXT.search(html)
    return unescape(found[1]) if found else ""


def may_indent(html: str) -> bool:
    """Whether a blockquote here may be an indent. A program's own plain text may show that as a quote."""
    return bool(_UNMARKED_BLOCKQUOTE.search(html))


def _enter(node: LexborNode, verbatim: bool, page: _Page) -> list[_Step]:
    attributes = node.attributes
    style = (attributes.get("style") or "").replace(" ", "").lower()
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".rstrip()
    if _STRUCK_OR_HIDDEN.search(style):
        return []
    verbatim = verbatim or node.tag == "pre" or "white-space:pre" in style
    inside: list[_Step] = [(child, verbatim) for child in node.iter(include_text=True)]
    if node.tag == "blockquote":
        is_quote = bool(names or page.depth) or _is_quote(node, style, page)
        if not is_quote and not _INDENT.search(style):  # some programs indent like this, and some quote
            return [(MAYBE_QUOTED, False), *inside, (">", False)]
    else:
        is_quote = bool(_QUOTES.search(names)) and ("yahoo" in names or not _holds_blockquote(node))
    if is_quote:
        return [(_Quote.OPENS, False), *inside, (_Quote.CLOSES, False)]
    if _SIGNATURES.search(names):
        return [("-- ", False), *inside, (">", False)]
    if _HEADER_BLOCKS.search(names):
        return [(ORIGINAL, False), *inside, ("", False)]
    if node.tag in ("td", "th"):
        return [*inside, (" ", False)]
    return [("", False), *inside, ("", False)] if node.tag in _BLOCKS else inside


def _is_quote(blockquote: LexborNode, style: str, page: _Page) -> bool:
    """Editors also use a blockquote to indent."""
    if blockquote.attributes.keys() & {"type", "cite"} or _QUOTE_BAR.search(style) or page.ends_with_attribution():
        return True
    if blockquote.parent and _QUOTES.search(blockquote.parent.attributes.get("class") or ""):
        return "border:none" not in style
    page.searches_left -= 1  # nested blockquotes would each search the same text
    if page.searches_left < 0:
        return False
    text = blockquote.text()
    return bool(MARKER.search(text) or TOKEN.search(text))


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
                raise OverLimit(TooBig.HTML_DEPTH, _DEEPEST)
