"""Replies in the shapes that mail programs give them. The shapes are written from their descriptions, not captured."""

import html
import re
import textwrap
from email.message import EmailMessage
from email.policy import SMTP

WHO = "Dividends <dividends+pbemaaaaaaaaaaaaaaaaaa@example.org>"
WROTE = f"On Tue, Mar 3, 2026 at 9:14 AM {WHO} wrote:"
BLOCK = f"From: {WHO}\nSent: Tuesday, March 3, 2026 9:14 AM\nTo: Ann <ann@example.com>\nSubject: [friday] Year 2\n"
BLOC = f"De : {WHO}\nEnvoyé : mardi 3 mars 2026 09:14\nÀ : Ann\nObjet : [friday] Année 2\n"


def mail_of(text=None, markup=None, subject="Re: [friday] Year 2", **options):
    mail = EmailMessage(policy=SMTP)
    mail["From"], mail["To"], mail["Subject"] = "Ann <ann@example.com>", "dividends@example.org", subject
    if text is not None:
        mail.set_content(text, **options)
    if markup is not None:
        (mail.set_content if text is None else mail.add_alternative)(markup, subtype="html")
    return mail.as_bytes()


def marked(text, mark="> "):
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


def rewrapped(text, width):
    return "\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.splitlines())


def divs(text):
    return "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.splitlines())


def inner(sent):
    return sent.html.partition("<body")[2].partition(">")[2].rpartition("</body>")[0]


def as_text(sent):
    """What a program makes of our HTML when it needs text."""
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(p|h\d|tr|li|div)>", "\n", inner(sent))))


def _gmail_html(new, sent):
    quote = (
        f'<div class="gmail_attr">{html.escape(WROTE)}</div><blockquote class="gmail_quote">{inner(sent)}</blockquote>'
    )
    return f'<div dir="ltr">{divs(new)}</div><br><div class="gmail_quote">{quote}</div>'


def _outlook_html(new, sent):
    lines = "".join(
        f"<p class=MsoNormal>{html.escape(line).replace(' ', chr(10), 1)}<o:p></o:p></p>" for line in new.splitlines()
    )
    return (
        f'{lines}<div style="border-top:solid"><p>{html.escape(BLOCK).replace(chr(10), "<br>")}</p></div>{inner(sent)}'
    )


def _inline(new, sent):
    lines = sent.text.splitlines()
    return f"{WROTE}\n{marked(chr(10).join(lines[:9]))}\n{new}\n\n{marked(chr(10).join(lines[9:]))}"


def _introduced(line):
    return lambda new, sent: mail_of(f"{new}\n\n{line}\n\n{sent.text.partition(chr(10))[2]}")


def _typed_in_html_quote(new, sent):
    """As Thunderbird and Roundcube send it when the caret was put just above our marker."""
    quote = re.sub(r"--- ", lambda found: divs(new) + found[0], inner(sent), count=1)
    return mail_of(None, f'<p>{html.escape(WROTE)}</p><blockquote type="cite">{quote}</blockquote>')


def _typed_in_quote(introduction, mark, width):
    """Text made from our HTML starts with its title and its hidden preview."""

    def reply(new, sent):
        preview = " ".join(as_text(sent).partition("--- ")[0].split())
        quote = f"Dividends\n{textwrap.fill(preview, width)}\n\n{new}\n\n{sent.text}"
        return mail_of(f"{introduction}\n{marked(quote, mark)}", subject=f"Re: {sent['Subject']}")

    return reply


CLIENTS = {
    "typed in the quote, html": _typed_in_html_quote,
    "typed in the quote, marked": _typed_in_quote(WROTE, "> ", 70),
    "typed in the quote, unmarked": _typed_in_quote(BLOCK, "", 200),
    "gmail": lambda new, sent: mail_of(
        f"{new}\n\n{WROTE.replace('<', '<' + chr(10))}\n\n{marked(rewrapped(as_text(sent), 74))}",
        _gmail_html(new, sent),
    ),
    "gmail, html alone": lambda new, sent: mail_of(None, _gmail_html(new, sent)),
    "outlook desktop": lambda new, sent: mail_of(
        f"{new}\n\n-----Original Message-----\n{BLOCK}\n{rewrapped(sent.text, 60)}"
    ),
    "outlook, html alone": lambda new, sent: mail_of(None, _outlook_html(new, sent)),
    "outlook web": lambda new, sent: mail_of(
        None, f'{divs(new)}<hr><div id="divRplyFwdMsg">{divs(BLOCK)}</div><div>{inner(sent)}</div>'
    ),
    "outlook mobile": lambda new, sent: mail_of(
        f"{new}\n\nGet Outlook for iOS<https://example.com>\n{'_' * 32}\n{BLOCK}\n{as_text(sent)}", cte="base64"
    ),
    "outlook in french": lambda new, sent: mail_of(f"{new}\n\n{BLOC}\n{sent.text}", cte="quoted-printable"),
    "iphone": lambda new, sent: mail_of(f"{new}\n\nSent from my iPhone\n\n" + marked(f"{WROTE}\n\n\ufeff{sent.text}")),
    "apple mail, html": lambda new, sent: mail_of(
        None, f'{divs(new)}<blockquote type="cite"><div>{html.escape(WROTE)}</div>{inner(sent)}</blockquote>'
    ),
    "thunderbird, below": lambda new, sent: mail_of(f"{WROTE}\n{marked(sent.text)}\n{new}\n\n-- \nAnn\nWe buy steel\n"),
    "mutt, inline": lambda new, sent: mail_of(_inline(new, sent)),
    "yahoo": lambda new, sent: mail_of(f" {new}\n    {WROTE}  \n \n {sent.text.replace(chr(10), '')}"),
    "yahoo, html": lambda new, sent: mail_of(
        None, f'{divs(new)}<div class="yahoo_quoted"><div>{html.escape(WROTE)}</div>{inner(sent)}</div>'
    ),
    "proton": lambda new, sent: mail_of(
        f"{new}\n\nSent with Proton Mail secure email.\n\n------- Original Message -------\n{WROTE}\n\n"
        + marked(sent.text)
    ),
    "samsung": lambda new, sent: mail_of(
        f"{new}Sent from my Galaxy\n-------- Original message --------{BLOCK.replace(chr(10), ' ')}{sent.text}"
    ),
    "orange": lambda new, sent: mail_of(
        f"{new}\n\n" + marked(f"envoyé : 3 mars 2026 à 09:14\nde : {WHO}\n\n{sent.text}")
    ),
    "french, unmarked": _introduced("Le 3 mars 2026 à 09:14, Dividends <\ndividends@example.org> a\nécrit :"),
    "german, unmarked": _introduced(f"Am 03.03.2026 um 09:14 schrieb {WHO}:"),
    "spanish, unmarked": _introduced("El mar, 3 mar 2026 a las 9:14, Dividends (<dividends@example.org>)\nescribió:"),
    "japanese, unmarked": _introduced(f"2026年3月3日(火) 9:14 {WHO}:"),
    "no header, no marks": lambda new, sent: mail_of(f"{new}\n\n{rewrapped(sent.text, 30)}"),
    "under an unmarked quote": lambda new, sent: mail_of(f"\n{BLOCK}\n{sent.text}\n{new}\n"),
    "with a disclaimer": lambda new, sent: mail_of(
        f"{new}\n\nRegards,\nAnn\nExample Metals: we buy steel\n\n"
        "This message is confidential. It is not an offer by Example Metals to\nbuy 2 steel\nor sell all oil.\n\n"
        f"{WROTE}\n{marked(sent.text)}"
    ),
}
