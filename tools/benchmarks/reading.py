"""The reader on its own."""

from statistics import median

from pbem.reading.mail import open_mail, read_commands
from pbem.server import collect_garbage_seldom
from tests.support.clients import CLIENTS, mail_of
from tests.support.samples import samples
from tools.benchmarks.timing import seconds

CHAT = "What a year that was, and who would have thought that the dice could be so unkind to us all.\n"
AWKWARD = [
    "a",
    " ",
    "buy ",
    "1 ",
    "1,",
    "-",
    "<",
    "> ",
    "“",
    "@",
    "a@",
    ";",
    "\n",
    "On 1 ",
    "From: \n",
    "--\n",
    "say a\n",
    "é",
    "buy 2 oil and ",
    "hi ",
    "Ann ",
    "no. ",
    "oil\n",
    "invite a ",
    "my odd oil is 900. ",
]


def _read(raw, times=200):
    return seconds(lambda: read_commands(open_mail(raw)), times)


def _growth(small, large, times):
    """The two take turns, so that both meet the same load on the machine."""
    return median(_read(large, 1) / _read(small, 9) for _ in range(times))


def _awkward(piece, size):
    return mail_of("pass\n" + piece * (size // len(piece)))


class _Tenfold:
    def __init__(self, sent):
        self.text, self.html = sent.text * 10, sent.html.replace("</body>", sent.html.partition("<body")[2] * 9)


def reading():
    report, new = samples()["report"], f"Hi all,\n\n{CHAT}\nbuy 2 steel max 1400\nraise steel\n\n"
    usual, large = CLIENTS["gmail"](new, report), CLIENTS["gmail"](new * 10, _Tenfold(report))
    assert len(read_commands(open_mail(usual)).script.commands) == 2
    assert len(read_commands(open_mail(large)).script.why) == 40
    collect_garbage_seldom()  # as `pbem serve` does
    yield f"reading a Gmail reply of {len(usual) // 1000} KB", 1000 * _read(usual), "ms", 5
    canonical, idiom = (
        mail_of("buy 2 steel"),
        mail_of(f"Hi all,\n{CHAT}Mark me down for two more steel, 1400 tops.\nAnn"),
    )
    yield "reading one canonical order", 1000 * _read(canonical), "ms", 1
    yield "reading an order in an idiom, with chat", 1000 * _read(idiom), "ms", 5
    yield f"reading one of {len(large) // 1000} KB, against that", _growth(usual, large, 50), "times", 11
    growth = {piece: _growth(_awkward(piece, 20_000), _awkward(piece, 200_000), 5) for piece in AWKWARD}
    worst = max(growth, key=growth.get)
    yield f"200 KB against 20 KB of awkward text, worst of {len(AWKWARD)} kinds ({worst!r})", growth[worst], "times", 15


BENCHMARKS = [reading]
