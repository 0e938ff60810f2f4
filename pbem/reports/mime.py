"""Writes the MIME of our mails.

The standard library's generator is not used: it turns a long message id into encoded words, which breaks threading,
and it takes longer than all the rest of an answer. Our mails have one fixed shape.
"""

import base64
import binascii
from collections.abc import Mapping, Sequence
from email.header import Header
from email.utils import encode_rfc2231

from pbem.reports.views import Attachment

CHART_ID = "chart@pbem"


def as_text(value: str) -> str:
    """A header value that holds people's words: nothing in it can end the header or pose as an encoded word."""
    value = " ".join(value.splitlines())
    if value.isascii() and value.isprintable() and "=?" not in value:
        return value
    return Header(value, "utf-8", header_name="X-PBEM-Game").encode(linesep="\n")


def write_mail(
    headers: Mapping[str, str], text: str, html: str, chart: bytes | None, attachments: Sequence[Attachment]
) -> bytes:
    rich = _text_part("html", html)
    if chart:
        picture = _file_part(Attachment("chart.png", "image/png", chart), "inline", f"Content-ID: <{CHART_ID}>\n")
        rich = _multipart("related", [rich, picture], '; type="text/html"')
    body = _multipart("alternative", [_text_part("plain", text), rich])
    if attachments:
        body = _multipart("mixed", [body, *(_file_part(each, "attachment") for each in attachments)])
    head = "".join(f"{name}: {value}\n" for name, value in headers.items())
    return f"{head}MIME-Version: 1.0\n{body}".replace("\n", "\r\n").encode("ascii")


def _text_part(subtype: str, content: str) -> str:
    encoded = binascii.b2a_qp(content.replace("\r", "").encode("utf-8", "replace")).decode()
    return f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n{encoded}"


def _file_part(file: Attachment, disposition: str, more: str = "") -> str:
    name = (
        f'filename="{file.filename}"'
        if file.filename.isascii()
        else f"filename*={encode_rfc2231(file.filename, 'utf-8')}"
    )
    head = f"Content-Type: {file.content_type}\nContent-Disposition: {disposition}; {name}\n{more}"
    return f"{head}Content-Transfer-Encoding: base64\n\n{base64.encodebytes(file.data).decode()}"


def _multipart(subtype: str, parts: Sequence[str], more: str = "") -> str:
    boundary = f"=_{subtype}_="  # neither quoted-printable nor base64 can produce "=_"
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f'Content-Type: multipart/{subtype}; boundary="{boundary}"{more}\n\n{body}--{boundary}--\n'
