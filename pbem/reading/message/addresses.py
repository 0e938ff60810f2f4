"""What passes for a mail address. It is strict: an address ends up in headers and in SMTP commands.

An address is taken whole or not at all. A piece of one is somebody else's address.
"""

import re

_LONGEST = 254
_LOCAL = r"[A-Za-z0-9_][A-Za-z0-9._+'%=&#$~^-]{0,63}"
_SAFE = re.compile(rf"{_LOCAL}@[A-Za-z0-9][A-Za-z0-9-]{{0,62}}(?:\.[A-Za-z0-9-]{{1,63}}){{0,8}}")

_APART = r"\s<>,;:()\[\]\"“”„«»"
_STARTS = rf"(?:(?<![^{_APART}])|(?<=[*'‘`])(?<![^{_APART}].)(?=[^\s@]{{1,64}}@\S{{1,{_LONGEST}}}[*'’`]))"
_ENDS = rf"(?=[.!?…*'’`]{{0,9}}(?![^{_APART}]))"
_LABEL = r"(?:[^\W_]|[-\u0300-\u036f\u0900-\u109f]){1,63}"  # with the accents and vowel signs that are no letters
_SLIPPED_DOT = r"(?:[,;:]|\. | \.)[a-z]{2,3}(?![\w.@+-])"  # as in "bob@gmail,com"
ADDRESS = re.compile(rf"{_STARTS}{_LOCAL}@{_LABEL}(?:(?:\.{_LABEL}){{1,8}}|(?!{_SLIPPED_DOT})){_ENDS}")
"""What looks like a whole address within a text."""

_GMAIL = ("gmail.com", "googlemail.com")


def clean_address(text: str) -> str | None:
    """The address in lower-case ASCII, or None if the text is not exactly one address that is safe to use."""
    local, _, domain = text.strip().rpartition("@")
    if len(local) + len(domain) >= _LONGEST:
        return None
    address = f"{local}@{domain if domain.isascii() else _ascii_domain(domain)}"
    is_safe = _SAFE.fullmatch(address) and "=?" not in address and len(address) <= _LONGEST
    return address.lower() if is_safe else None


def _ascii_domain(domain: str) -> str:
    import idna  # its tables are slow to load, and seldom needed

    try:
        return idna.encode(domain, uts46=True).decode("ascii")
    except UnicodeError:
        return ""


def addresses_in(text: str) -> list[str]:
    """Each match of `ADDRESS`, cleaned. None at all if one of them is no address, lest a list lose a member unseen."""
    cleaned = dict.fromkeys(map(clean_address, ADDRESS.findall(text)))
    return [] if None in cleaned else [address for address in cleaned if address]


def same_mailbox(a: str, b: str) -> bool:
    """Whether these are spellings of one address: they differ in case, in a + tag, or in what Gmail ignores."""
    return _mailbox(a) == _mailbox(b)


def _mailbox(address: str) -> tuple[str, str]:
    local, _, domain = (clean_address(address) or address.lower()).rpartition("@")
    local = local.partition("+")[0]
    return (local.replace(".", ""), _GMAIL[0]) if domain in _GMAIL else (local, domain)
