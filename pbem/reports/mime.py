"""Puts the parts of one of our mails together."""

import quopri
from collections.abc import Mapping, Sequence
from email.encoders import encode_base64
from email.header import Header
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.policy import Compat32

from pbem.reports.views import Attachment

_LONGEST_UNFOLDED = 900
"""With its name, a header must fit a line of 998 characters."""


class _Unfolded(Compat32):
    """Writes headers as they are given. Folding them takes as long as all the rest, and can break a message id."""

    def fold_binary(self, name: str, value: str) -> bytes:
        return f"{name}: {value}\r\n".encode("ascii")


def as_text(value: str) -> str:
    """A header value that holds people's words: nothing in it can end the header or pose as an encoded word."""
    value = " ".join(value.splitlines())
    if value.isascii() and value.isprintable() and "=?" not in value and len(value) <= _LONGEST_UNFOLDED:
        return value
    return Header(value, "utf-8", header_name="X-PBEM-Game").encode(linesep="\r\n")


def write_mail(
    headers: Mapping[str, str],
    text: str,
    html: str,
    chart: bytes | None,
    attachments: Sequence[Attachment],
    chart_id: str,
) -> bytes:
    """`chart_id` is the Content-ID by which the HTML shows the chart, without its angle brackets."""
    rich = _text_part("html", html)
    if chart:
        picture = _file_part(Attachment("chart.png", "image/png", chart), "inline")
        picture["Content-ID"] = f"<{chart_id}>"
        rich = _multipart("related", rich, picture)
        rich.set_param("type", "text/html")
    mail = _multipart("alternative", _text_part("plain", text), rich)
    if attachments:
        mail = _multipart("mixed", mail, *(_file_part(each, "attachment") for each in attachments))
    for name, value in headers.items():
        mail[name] = value
    return mail.as_bytes(policy=_Unfolded(linesep="\r\n"))


def _text_part(subtype: str, content: str) -> Message:
    part = Message()
    part["Content-Type"] = f"text/{subtype}; charset=utf-8"
    part["Content-Transfer-Encoding"] = "quoted-printable"
    part.set_payload(quopri.encodestring(content.replace("\r", "").encode("utf-8", "replace")).decode())
    return part


def _file_part(file: Attachment, disposition: str) -> Message:
    part = Message()
    part["Content-Type"] = file.content_type
    part.add_header("Content-Disposition", disposition, filename=file.filename)
    part.set_payload(file.data)
    encode_base64(part)
    return part


def _multipart(subtype: str, *parts: Message) -> Message:
    return MIMEMultipart(subtype, f"=_{subtype}_=", parts)  # neither quoted-printable nor base64 can produce "=_"
