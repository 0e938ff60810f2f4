"""Logs in to an IMAP server, and finds its junk folder."""

import re
from contextlib import suppress
from imaplib import IMAP4

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from pbem.transport.account import Account, Unavailable, tls_context

IMAP_ERRORS = (IMAP4.error, OSError, ValueError)
_JUNK_NAME = re.compile(
    r"(?:junk|spam|bulk)(?:[ -]?(?:e-?)?mails?)?|spam ?(?:verdacht|box)|quarant[aä]i?ne|pourriels?|unerwünscht"
    r"|(?:(?:courriers?|éléments) )?ind[ée]sirables?|correo no deseado|posta indesiderata|ongewenste e-mail",
    re.IGNORECASE,
)
_PASSING = re.compile(
    r"socket error|\bEOF\b|unavailable|\[(?:INUSE|LIMIT|SERVERBUG|OVERQUOTA)\]|timed out|too many|not connected"
    r"|temporar|try (?:again )?later|server (?:error|busy)|internal error|maximum number|bandwidth|throttl",
    re.IGNORECASE,
)


def is_passing(refusal: Exception) -> bool:
    """Whether it says that the server is in trouble, and not that a setting is wrong."""
    return bool(_PASSING.search(str(refusal)))


def log_in(account: Account) -> IMAPClient:
    try:
        return _log_in(account)
    except LoginError as error:
        if is_passing(error):
            raise account.failure(error) from None
        if account.oauth:
            account.oauth.discard()
        raise account.refused_login(error) from None
    except IMAP_ERRORS as error:
        raise account.failure(error) from None


def _log_in(account: Account) -> IMAPClient:
    context = tls_context(account.ca_file)
    secure = account.security == "tls"
    client = IMAPClient(account.host, account.port, ssl=secure, ssl_context=context, timeout=account.timeout)
    client.normalise_times = False
    try:
        if account.security == "starttls":
            client.starttls(context)
        if account.oauth:
            client.oauth2_login(account.user, account.oauth.access_token())
        elif f"{account.user}{account.password}".isascii():
            client.login(account.user, account.password)
        else:
            client.plain_login(account.user, account.password)
        if client.has_capability("ID"):  # NetEase opens no folder without it
            with suppress(IMAP4.error):
                client.id_({"name": "pbem", "version": "1"})
    except (*IMAP_ERRORS, Unavailable):
        hang_up(client)
        raise
    return client


def hang_up(client: IMAPClient) -> None:
    with suppress(*IMAP_ERRORS):
        client.shutdown()


def junk_folder(client: IMAPClient) -> str | None:
    folders = [each for each in client.list_folders() if b"\\noselect" not in map(bytes.lower, each[0])]
    flagged = [name for flags, _, name in folders if b"\\Junk" in flags]
    named = [name for _, _, name in folders if _JUNK_NAME.fullmatch(re.split(r"[./|]", name)[-1])]
    return next(iter(flagged + named), None)
