"""Friends who get the public reports, if the organiser agrees."""

from functools import partial

from pbem.reading.commands import Request
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands.lobby import open_game, own_name
from pbem.referee.game import OPEN
from pbem.referee.names import shown
from pbem.referee.offers import LASTS, Offer
from pbem.referee.outbound.bulletins import announce
from pbem.referee.outbound.outbox import post
from pbem.referee.outbound.reports import report_to
from pbem.store.tables import Member

_MOST_ONLOOKERS = 20


def ask_to_watch(visit: Visit, name: str) -> None:
    desk, table = visit.desk, open_game(visit, name)
    if table.member(visit.address):
        raise Refusal("already_in")
    if sum(member.role in ("asking", "watcher") for member in table.members) >= _MOST_ONLOOKERS:
        raise Refusal("too_many_invitations", _MOST_ONLOOKERS)
    visit.person.consented = True
    asker = desk.add_member(
        table, Member(game_id=table.game.id, name=own_name(visit), address=visit.address, role="asking")
    )
    if organiser := table.game.organiser:
        facts = {"question": "admit", "asker": shown(asker.name), "address": visit.address}
        offer = Offer((Request("ADMIT", (visit.address,)),), desk.now + LASTS, is_confirmation=True)
        visit.later.append(partial(post, desk, organiser, "confirm", "confirm", table=table, facts=facts, offer=offer))
    visit.game_id = None
    visit.note("watch_asked")


def admit(visit: Visit, address: str) -> None:
    desk, table = visit.desk, visit.organising(*OPEN)
    asker = table.member(address)
    if asker is None or asker.role != "asking":
        raise Refusal("nothing_to_confirm")
    asker.role, asker.heard = "watcher", table.game.bulletins
    announce(desk, table, "watcher", at_once=True, name=asker.name)
    if table.has_begun:
        visit.later.append(partial(report_to, desk, table, asker, None))
