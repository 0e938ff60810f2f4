"""Large mail."""

import base64


def with_photo(raw, photo):
    """This one-part mail with an attachment. The email package would take seconds over a large one."""
    head, _, body = raw.partition(b"\r\n\r\n")
    lines = head.split(b"\r\n")
    own = [line for line in lines if line.lower().startswith(b"content-")]
    top = [line for line in lines if line not in own] + [b'Content-Type: multipart/mixed; boundary="=_photo"']
    attached = [b"Content-Type: image/jpeg", b"Content-Transfer-Encoding: base64", b"Content-Disposition: attachment"]
    picture = base64.encodebytes(photo).replace(b"\n", b"\r\n")
    return b"\r\n".join(
        [*top, b"", b"--=_photo", *own, b"", body, b"--=_photo", *attached, b"", picture, b"--=_photo--\r\n"]
    )
