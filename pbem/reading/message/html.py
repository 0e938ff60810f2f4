"""Turns HTML into the lines that its sender saw, with a `>` line in place of each quote."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.reading.limits import OverLimit
from pbem.reading.message.quotes import ORIGINAL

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
_DEEPEST = 1000


def html_to_text(html: str) -> str:
    _check_depth(html)
    body = LexborHTMLParser(html).body
    out: list[str] = ["\n"]
    todo: list[tuple[LexborNode | str, bool]] = [(body, False)] if body else []
    while todo:
        node, verbatim = todo.pop()
        if isinstance(node, str):
            _break(out, node)
        elif node.tag == "-text":
            text = node.text_content or ""
            text = text if verbatim else _SPACES.sub(" ", text)
            if text and (text != " " or not out[-1].endswith(("\n", " "))):
                out.append(text)
        elif node.tag == "br":
            out.append("\n")
        elif node.tag and node.tag not in _UNSEEN and not node.tag.startswith("-"):
            todo += reversed(_enter(node, verbatim))
    return "".join(out)


def _enter(node: LexborNode, verbatim: bool) -> list[tuple[LexborNode | str, bool]]:
    """What to do for an element: a string ends the line, and then stands on a line of its own."""
    attributes = node.attributes
    style = (attributes.get("style") or "").replace(" ", "").lower()
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}".rstrip()
    if _STRUCK_OR_HIDDEN.search(style):
        return []
    if node.tag == "blockquote":
        is_indent = "border:none" in style and "border-left" not in style and "type" not in attributes and not names
        if not is_indent:
            return [(">", False)]
    elif _QUOTES.search(names) and ("yahoo" in names or not _holds_blockquote(node)):
        return [(">", False)]
    verbatim = verbatim or node.tag == "pre" or "white-space:pre" in style
    inside: list[tuple[LexborNode | str, bool]] = [(child, verbatim) for child in node.iter(include_text=True)]
    if _SIGNATURES.search(names):
        return [("-- ", False), *inside, (">", False)]
    if _HEADER_BLOCKS.search(names):
        return [(ORIGINAL, False), *inside, ("", False)]
    if node.tag in ("td", "th"):
        return [*inside, (" ", False)]
    return [("", False), *inside, ("", False)] if node.tag in _BLOCKS else inside


def _holds_blockquote(node: LexborNode) -> bool:
    """Then the element is a wrapper, and may also hold answers between the quoted parts."""
    return any(child.tag == "blockquote" for child in node.iter())


def _break(out: list[str], line: str) -> None:
    if line == " ":
        out.append(line)
        return
    if not out[-1].endswith("\n"):
        out.append("\n")
    if line:
        out.append(line + "\n")


def _check_depth(html: str) -> None:
    """An HTML parser's time grows with the square of the nesting."""
    if html.count("<") > _DEEPEST:
        depth = 0
        for closing in _NESTING.findall(html):
            depth = max(0, depth - 1) if closing else depth + 1
            if depth > _DEEPEST:
                raise OverLimit("html_depth", _DEEPEST)
