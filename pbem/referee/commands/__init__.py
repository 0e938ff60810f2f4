"""Carries out commands. A handler changes the game or raises `Refusal`; the mails follow once all have passed."""

from collections.abc import Callable, Sequence

from pbem.reading.commands import NotAllowed, Problem, Request, Said
from pbem.reading.language.requests import TAKES_A_GAME
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands import lobby, onlookers, orders, organiser, seat, settings, talk

HANDLERS: dict[str, Callable[..., None]] = {
    "NEW": lobby.create,
    "JOIN": lobby.join,
    "LEAVE": lobby.leave,
    "INVITE": lobby.invite,
    "PACE": lobby.set_pace,
    "DEADLINE": lobby.set_deadline,
    "GRACE": lobby.set_grace,
    "SEATS": lobby.set_seats,
    "BOTS": lobby.set_bots,
    "START": lobby.start,
    "WATCH": onlookers.ask_to_watch,
    "ADMIT": onlookers.admit,
    "PAUSE": organiser.pause,
    "RESUME": organiser.resume,
    "EXTEND": organiser.extend,
    "REPLACE": organiser.replace,
    "ABANDON": organiser.abandon,
    "TAKE_SEAT": seat.take_over,
    "RESIGN": seat.resign,
    "AWAY": seat.away,
    "NAME": seat.rename,
    "CANCEL": orders.cancel,
    "WAIT": orders.hold,
    "READY": orders.release,
    "SAY": talk.say,
    "TELL": talk.tell,
    "TIMEZONE": settings.set_zone,
    "QUIET": settings.set_quiet,
    "CALENDAR": settings.set_calendar,
    "REPORTS": settings.set_reports,
    "LANGUAGE": settings.set_language,
    "ADDRESS": settings.ask_to_move,
    "MOVE": settings.move,
    "ALIAS": settings.add_alias,
    "STOP": settings.stop,
    "STATUS": lambda visit: _want(visit, "status"),
    "HISTORY": lambda visit: _want(visit, "history"),
    "HELP": lambda visit: visit.wanted.append("help"),
    "GAMES": lambda visit: visit.wanted.append("games"),
}

READ_ONLY = frozenset({"STATUS", "HISTORY", "HELP", "GAMES"})
PERSONAL = frozenset({"TIMEZONE", "QUIET", "CALENDAR", "REPORTS", "LANGUAGE", "STOP"})
"""These change no game, so a reply to any of one's mails may hold them."""
ENTRANCES = frozenset({"NEW", "JOIN", "WATCH"})

# Lower runs earlier, and the orders run at 0: so the order of the lines in a mail does not matter.
_RANK = {"NEW": -4, "JOIN": -4, "WATCH": -4, "TAKE_SEAT": -4, "TIMEZONE": -3, "LANGUAGE": -3, "CANCEL": -1}
_RANK |= {"WAIT": 1, "READY": 1, "START": 2, "RESIGN": 3, "LEAVE": 3, "ABANDON": 3, "STOP": 4}
_NOT_BESIDE_ORDERS = ("STOP", "RESIGN", "ABANDON", "LEAVE")


class Refused(Exception):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(", ".join(problem.reason for problem in problems))
        self.problems = problems


def verb_of(said: Said) -> str | None:
    """None for an order in the game."""
    return said.command.verb if isinstance(said.command, Request) else None


def carry_out(visit: Visit, said: Sequence[Said]) -> None:
    """Raises `Refused`. Orders alone are checked before anything changes; for the rest, the caller undoes."""
    game_orders = [each for each in said if verb_of(each) is None]
    is_trial = any(verb_of(each) == "TRY" for each in said)
    requests = [each for each in said if verb_of(each) not in (None, "TRY")]
    if sum(verb_of(each) in ENTRANCES for each in said) > 1:
        raise Refused([NotAllowed("", "one_game")])
    if is_trial and not game_orders:
        raise Refused([NotAllowed("", "no_orders")])
    for each in sorted([*game_orders[:1], *requests], key=lambda each: _RANK.get(verb_of(each) or "", 0)):
        try:
            if not isinstance(each.command, Request):
                if problems := orders.objections(visit, game_orders):
                    raise Refused(problems)
                if not is_trial:
                    orders.place(visit, orders.only_orders(game_orders))
            elif each.command.verb in _NOT_BESIDE_ORDERS and game_orders:
                raise Refusal("alone")
            elif not (is_trial and each.command.verb in ("WAIT", "READY", "CANCEL")):
                _request(visit, each.command)
        except Refusal as refusal:
            raise Refused([NotAllowed(each.line, refusal.reason, refusal.detail)]) from None
    lobby.start_if_full(visit)
    if visit.table and visit.table.just_started and any(verb_of(each) == "INVITE" for each in said):
        raise Refused([NotAllowed("", "no_seat_left")])


def _request(visit: Visit, request: Request) -> None:
    args = request.args
    if request.verb in TAKES_A_GAME and args:
        named = visit.desk.table_named(args[0])
        if named is None or named.member(visit.address) is None:
            raise Refusal("no_such_game", args[0])
        if named is not visit.table:
            raise Refusal("one_game")
        args = ()
    HANDLERS[request.verb](visit, *args)


def _want(visit: Visit, mail: str) -> None:
    visit.in_game()
    visit.wanted.append(mail)
