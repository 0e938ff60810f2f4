"""What the organiser, or the host, can do to a game in progress. Each is announced to all."""

from datetime import timedelta
from functools import partial

from pbem.reading.commands import Request
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands.invitations import may_approach
from pbem.referee.commands.lobby import seconds_in
from pbem.referee.commands.seat import vacate
from pbem.referee.game import LIVE, OPEN, Table
from pbem.referee.names import find_player, shown
from pbem.referee.offers import LASTS, Offer
from pbem.referee.outbound.bulletins import announce
from pbem.referee.outbound.outbox import post
from pbem.referee.play.advance import call_off
from pbem.referee.schedule.deadlines import open_wait, refit
from pbem.reports.views import Note
from pbem.store.tables import Member


def pause(visit: Visit) -> None:
    table = visit.organising("running")
    table.game.status, table.game.paused_at = "paused", visit.desk.now
    announce(visit.desk, table, "paused", at_once=True)


def resume(visit: Visit) -> None:
    """The time that was left is given again, and at least half the usual period."""
    desk, table = visit.desk, visit.organising(*LIVE)
    game = table.game
    if game.status != "paused" or game.paused_at is None:
        raise Refusal("not_paused")
    left = game.deadline_at - game.paused_at if game.deadline_at else timedelta()
    game.status, game.paused_at = "running", None
    if game.deadline_at is None:
        open_wait(desk, table)
    refit(desk, table, desk.now + max(left, table.period / 2))
    announce(desk, table, "resumed", at_once=True)


def extend(visit: Visit, duration: str) -> None:
    desk, table = visit.desk, visit.organising("running", "paused")
    seconds = seconds_in(duration)
    refit(desk, table, (table.game.deadline_at or desk.now) + timedelta(seconds=seconds))
    announce(desk, table, "extended", at_once=True, seconds=seconds)


def abandon(visit: Visit) -> None:
    call_off(visit.desk, visit.organising(*OPEN))


def named_player(table: Table, text: str) -> tuple[Member, str]:
    found = find_player(text, table.players)
    if found is None:
        raise Refusal("no_such_player", ", ".join(shown(player.name) for player in table.players))
    return found


def replace(visit: Visit, name: str, address: str) -> None:
    """The old player is out at once. The new one is seated only after replying YES."""
    desk, table = visit.desk, visit.organising(*LIVE)
    player, _ = named_player(table, name)
    others = [member for member in table.players if member is not player]
    if address == player.address or any(address in (member.address, member.successor) for member in others):
        raise Refusal("already_in")
    if desk.person(address).stopped or not (visit.is_host or may_approach(visit, address)):
        raise Refusal("address_unusable")
    old = player.address
    vacate(desk, table, player)
    player.successor = address
    announce(desk, table, "replaced", at_once=True, name=player.name)
    if old and old != visit.address:
        visit.later.append(partial(post, desk, old, "notice", "notice", notes=[_farewell(table)]))
    elif old:
        visit.notes.append(_farewell(table))
    facts = {"question": "seat", "old": shown(player.name)}
    offer = Offer((Request("TAKE_SEAT"),), desk.now + LASTS, is_confirmation=True)
    visit.later.append(partial(post, desk, address, "confirm", "confirm", table=table, facts=facts, offer=offer))


def _farewell(table: Table) -> Note:
    return Note("you_were_replaced", {"game": table.game.name})
