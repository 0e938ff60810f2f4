"""The next game: the same table again, or practice against bots."""

from datetime import timedelta

from sqlmodel import select

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Entered, Told, note
from pbem.referee.commands.invitations import Guest, add_guests, fit_rematch
from pbem.referee.commands.lobby import sit_down
from pbem.referee.game import Table
from pbem.referee.play.creating import next_name, own_table
from pbem.statuses import Role, Status
from pbem.store.tables import Member

_SAME_IN_A_REMATCH = ("pace", "bot_level", "hints", "allows_undo", "is_practice")
_RHYTHM = ("grace_seconds", "due_minute", "weekends_off")
_PRACTICE_BOTS = 4
_PRACTICE_WAITS = timedelta(days=60)
"""After so long without a move, a practice game is closed."""


def on_rematch(caller: Caller) -> Changes:
    """Several players may tap the button. The first creates the game, and the others take their seats in it."""
    tx = caller.tx
    if caller.table and caller.is_invited and caller.table.game.status == Status.LOBBY:
        return sit_down(caller, caller.table)
    old = caller.table or next(iter(tx.finished_tables_of(caller.address, 1)), None)
    if old is None or old.game.status != Status.OVER:
        raise Refusal(Why.NOT_OVER)
    own = old.member(caller.address)
    if own is None or own.role != Role.PLAYER:
        raise Refusal(Why.NOT_SEATED)
    earlier = None if old.game.rematch_id is None else tx.table(old.game.rematch_id)
    if earlier and (earlier.has_begun or earlier.game.status == Status.LOBBY):  # else it was called off before play
        return _join_rematch(caller, earlier)
    table = own_table(caller, next_name(tx, old.game.name), old.rules, old.period, caller.person.name or own.name)
    game, old.game.rematch_id = table.game, table.game.id
    for setting in (*_SAME_IN_A_REMATCH, *_RHYTHM):
        setattr(game, setting, getattr(old.game, setting))
    game.deadline_seconds = old.game.next_deadline_seconds or old.game.deadline_seconds
    game.bots = sum(player.address is None for player in old.players)
    guests = [Guest(player.address, player.name) for player in old.players if player.address and player is not own]
    changes = add_guests(caller, table, guests)
    fit_rematch(tx, table)
    return [Entered(game.id), *changes]


def on_practice(caller: Caller) -> Changes:
    """It begins once the rest of the mail has run, so BOTS and RULE lines may follow it."""
    tx, policy = caller.tx, caller.tx.policy
    seat = tx.session.exec(select(Member).where(Member.address == caller.address, Member.role == Role.PLAYER)).first()
    if seat is None and not {caller.address, "*"} & policy.organisers:
        raise Refusal(Why.NEVER_SEATED)
    name = caller.person.name or (seat.name if seat else None)
    game = own_table(caller, next_name(tx, "practice"), policy.rules, _PRACTICE_WAITS, name).game
    game.is_practice, game.bots = True, _PRACTICE_BOTS
    return [Entered(game.id), note(Told.PRACTICE)]


def _join_rematch(caller: Caller, table: Table) -> Changes:
    member = table.member(caller.address)
    if table.game.status == Status.LOBBY and not (member and member.role == Role.PLAYER):
        return sit_down(caller, table)
    raise Refusal(Why.REMATCHED, table.game.name)
