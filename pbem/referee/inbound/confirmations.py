"""Reads a mail as the answer to a question of ours."""

from collections.abc import Iterable
from dataclasses import replace

from pbem.reading.commands import Ambiguous, Command, Entry, NotAllowed, Request, Said, Script
from pbem.reading.text import fold
from pbem.referee.caller import Why
from pbem.referee.commands.orders import only_orders
from pbem.referee.game import Table
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.keys import yes_proves_the_rest
from pbem.referee.offers import INVITATION, Offer

YES, NO = Request("YES"), Request("NO")


def open_offer(case: Case) -> Offer | None:
    """The offer of the mail replied to, while it stands."""
    offer, token, table = case.identity.offer, case.identity.token, case.caller.table
    if offer is None or token is None:
        return None
    if offer == INVITATION:
        return offer
    if offer.expires is not None:
        return offer if case.caller.tx.now <= offer.expires else None
    return offer if table is not None and token.step == table.step else None


def as_answer(case: Case) -> Case:
    """The case with the offered commands in the place of the answer. It changes nothing that is stored."""
    offer = open_offer(case)
    if offer and offer.games:
        return _with_chosen_game(case, offer)
    if YES not in case.commands or case.script.problems:
        return case
    script = _with_offered(case, offer)
    agreed = offer is not None and case.is_proven and not script.problems and yes_proves_the_rest(case, offer)
    return replace(case, script=script, agreed=agreed)


def as_said(commands: Iterable[Command]) -> list[Said]:
    return [Said(str(command), command) for command in commands]


def _with_offered(case: Case, offer: Offer | None) -> Script:
    rest = [entry for entry in case.script.entries if not (isinstance(entry, Said) and entry.command == YES)]
    if offer is None:
        return replace(case.script, entries=rest or [NotAllowed("", Why.NOTHING_TO_CONFIRM)])
    hidden = [Said("", command) for command in offer.commands if command not in offer.shown and case.is_proven]
    offered = [*hidden, *as_said(offer.shown)]
    entries: list[Entry] = [*offered, *rest]
    if only_orders(offered) and only_orders(Script(rest).said):
        entries.append(Ambiguous("", Why.YES_AND_ORDERS))
    return replace(case.script, entries=entries)


def _with_chosen_game(case: Case, offer: Offer) -> Case:
    """The question was "which game?". An answer that names none, and orders nothing else, gets it again."""
    offered = Script(list(as_said(offer.commands)))
    if case.is_proven and (table := _named_game(case, offer)):
        caller = replace(case.caller, game_id=table.game.id)
        return replace(case, caller=caller, script=offered, candidates=[table], has_key=True, agreed=True)
    return replace(case, script=offered) if not case.script.entries or case.commands == (YES,) else case


def _named_game(case: Case, offer: Offer) -> Table | None:
    key = fold(case.mail.body.text.partition("\n")[0]).strip(' .!*"“”«»[]\xa0')
    table = case.caller.tx.table_named(key) if key in offer.games else None
    return table if table is not None and table.step == offer.games[key] else None
