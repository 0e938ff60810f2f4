"""What passes for a mail address. It is strict: an address ends up in headers and in SMTP commands."""

import re

ADDRESS = re.compile(
    r"(?<![\w.+'%=-])[A-Za-z0-9_][A-Za-z0-9._+'%=-]{0,63}@[A-Za-z0-9][A-Za-z0-9-]{0,62}(?:\.[A-Za-z0-9-]{1,63}){0,8}"
    r"(?![\w@-])"
)


def clean_address(text: str) -> str | None:
    text = text.strip()
    return text.lower() if ADDRESS.fullmatch(text) and "=?" not in text else None


def addresses_in(text: str) -> list[str]:
    return list(dict.fromkeys(address.lower() for address in ADDRESS.findall(text)))
