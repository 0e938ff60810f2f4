"""The servers of common mail providers, which `pbem init` proposes. The caps are cautious choices of ours.

Most domains of Microsoft, Yahoo and AOL are as Thunderbird's provider database lists them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

OWN_MAILBOX = (
    "The game needs a mailbox of its own. In a personal one, your own mail to the game gets no answer, "
    "and your friends' private mail may get one."
)
_APP_PASSWORD = "It needs an app password, made in the account's security settings, not your usual one."
_ALLOW_IMAP = "Allow IMAP access in the account's settings first."
_MICROSOFT = "https://login.microsoftonline.com/consumers/oauth2/v2.0"


@dataclass(frozen=True, slots=True)
class Provider:
    domains: str
    imap: str
    smtp: str
    smtp_port: int = 587
    per_day: int = 200
    plus_addressing: bool = True
    advice: str = ""
    authserv_id: str | None = None
    oauth: Mapping[str, str] | None = None
    """Set where no password is taken."""


def _under(name: str, endings: str) -> str:
    return "".join(f"{name}.{ending} " for ending in endings.split())


_MICROSOFT_DOMAINS = (
    _under("outlook", "com at be cl cz de dk es fr hu ie in it jp kr lv my ph pt sa sg sk")
    + _under("outlook", "co.id co.il co.th com.ar com.au com.br com.gr com.tr com.vn")
    + _under("hotmail", "com be ca cl cz de dk es fi fr gr hu it lt lv my nl no ph rs se sg sk")
    + _under(
        "hotmail", "co.id co.il co.in co.jp co.kr co.th co.uk co.za com.ar com.au com.br com.hk com.tr com.tw com.vn"
    )
    + _under("live", "com at be ca cl cn de dk fi fr hk ie in it jp nl no ru se")
    + _under("live", "co.jp co.kr co.uk co.za com.ar com.au com.mx com.my com.ph com.pt com.sg")
    + "msn.com windowslive.com livemail.tw"
)
_YAHOO_DOMAINS = (
    _under("yahoo", "com ca de es fr it se co.in co.nz co.uk com.ar com.au com.br com.mx")
    + "ymail.com myyahoo.com rocketmail.com cox.net"
)
_AOL_DOMAINS = (
    _under("aol", "com de es fr it se co.nz co.uk com.ar com.au com.br com.mx")
    + "aim.com netscape.net netscape.com compuserve.com cs.com wmconnect.com"
)

PROVIDERS = (
    Provider(
        "gmail.com googlemail.com", "imap.gmail.com", "smtp.gmail.com", 587, 450, True, _APP_PASSWORD, "mx.google.com"
    ),
    Provider(
        _MICROSOFT_DOMAINS,
        "outlook.office365.com",
        "smtp-mail.outlook.com",
        advice="It takes no passwords, only OAuth2, and a client id takes an Azure directory: see docs/providers.md.",
        oauth={
            "authorize_url": f"{_MICROSOFT}/authorize",
            "token_url": f"{_MICROSOFT}/token",
            "scope": "offline_access https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send",
        },
    ),
    Provider(_YAHOO_DOMAINS, "imap.mail.yahoo.com", "smtp.mail.yahoo.com", 465, 200, False, _APP_PASSWORD, "yahoo.com"),
    Provider(_AOL_DOMAINS, "imap.aol.com", "smtp.aol.com", 465, 200, False, _APP_PASSWORD, "yahoo.com"),
    Provider(
        "icloud.com me.com mac.com",
        "imap.mail.me.com",
        "smtp.mail.me.com",
        advice=_APP_PASSWORD,
        authserv_id="icloud.com",
    ),
    Provider(
        "fastmail.com fastmail.fm",
        "imap.fastmail.com",
        "smtp.fastmail.com",
        465,
        1000,
        advice=_APP_PASSWORD,
        authserv_id="messagingengine.com",
    ),
    Provider("gmx.com gmx.fr", "imap.gmx.com", "mail.gmx.com", plus_addressing=False, advice=_ALLOW_IMAP),
    Provider("gmx.net gmx.de", "imap.gmx.net", "mail.gmx.net", plus_addressing=False, advice=_ALLOW_IMAP),
    Provider("mailbox.org", "imap.mailbox.org", "smtp.mailbox.org", 465),
    Provider("posteo.de posteo.net", "posteo.de", "posteo.de"),
    Provider("orange.fr wanadoo.fr", "imap.orange.fr", "smtp.orange.fr", 465, plus_addressing=False),
    Provider("laposte.net", "imap.laposte.net", "smtp.laposte.net", plus_addressing=False),
)


def provider_for(address: str) -> Provider:
    """For an unknown domain, the usual host names."""
    domain = address.partition("@")[2]
    known = (provider for provider in PROVIDERS if domain in provider.domains.split())
    return next(known, Provider(domain, f"imap.{domain}", f"smtp.{domain}"))
