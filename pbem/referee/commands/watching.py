"""Friends who get the public reports, if the organiser agrees."""

from pbem.reading.commands import Request
from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import CatchUp, Changes, Entered, Told, announcement, note
from pbem.referee.commands.lobby import ask_organiser, open_table
from pbem.statuses import Role
from pbem.store.tables import Member

_MOST_WATCHERS = 20


def on_watch(caller: Caller, name: str) -> Changes:
    tx, table = caller.tx, open_table(caller, name)
    if (member := table.member(caller.address)) and member.role == Role.DECLINED:
        tx.remove_member(table, member)
    elif member:
        raise Refusal(Why.ALREADY_IN)
    if sum(member.role in (Role.ASKING, Role.WATCHER) for member in table.members) >= _MOST_WATCHERS:
        raise Refusal(Why.TOO_MANY_INVITATIONS, _MOST_WATCHERS)
    tx.add_member(table, Member(game_id=table.game.id, name=caller.own_name, address=caller.address, role=Role.ASKING))
    return [Entered(None), note(Told.WATCH_ASKED), *ask_organiser(caller, table, Request("ADMIT", (caller.address,)))]


def on_admit(caller: Caller, address: str) -> Changes:
    table = caller.in_game()
    asker = table.member(address)
    if asker is None or asker.role != Role.ASKING:
        raise Refusal(Why.NOTHING_TO_CONFIRM)
    asker.role, asker.heard = Role.WATCHER, table.game.bulletins
    news = announcement(table, Told.WATCHER, at_once=True, name=asker.name)
    return [news, CatchUp(table.game.id, asker.id)] if table.has_begun else [news]
