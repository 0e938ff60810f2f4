"""What players send each other: table talk, and a nudge, which is one extra reminder."""

from datetime import timedelta

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note
from pbem.referee.commands.invitations import Guest, named_guest
from pbem.referee.outbound.inviting import is_waited_for
from pbem.referee.play import seats
from pbem.referee.schedule.holidays import is_away
from pbem.referee.schedule.rhythm import when_free
from pbem.store.marks import spend
from pbem.store.tables import Member


def on_say(caller: Caller, text: str) -> Changes:
    return _pass_on(caller, text, None)


def on_tell(caller: Caller, text: str) -> Changes:
    listener, message = seats.named_player(caller.in_game(), text)
    if not message:
        raise Refusal(Why.BAD_ARGUMENT, "TELL")
    return _pass_on(caller, message, listener)


def _pass_on(caller: Caller, text: str, listener: Member | None) -> Changes:
    tx, limits = caller.tx, caller.tx.policy.limits
    table, speaker = caller.seated()
    if len(text) > limits.talk_characters:
        raise Refusal(Why.TALK_TOO_LONG, limits.talk_characters)
    if not spend(tx.session, f"talk {table.game.id} {caller.address}", tx.now, limits.talk_per_day, timedelta(days=1)):
        raise Refusal(Why.TOO_MUCH_TALK, limits.talk_per_day)
    text = "".join(character for character in text if character.isprintable() or character == "\u200d")
    kind = Told.TELL if listener else Told.SAY
    talk = announcement(table, kind, author=speaker, only_for=listener, name=speaker.name, text=text)
    return [talk, note(Told.TALK_SENT)]


def on_nudge(caller: Caller, name: str) -> Changes:
    tx, table = caller.tx, caller.in_game()
    member = seats.named_player(table, name)[0] if table.has_begun else named_guest(table, name)
    if member is caller.member or not member.address or not is_waited_for(table, member):
        raise Refusal(Why.NOT_WAITED_FOR)
    if member.nudged_at:
        raise Refusal(Why.NUDGED_ALREADY)
    if is_away(table, member, tx.now):
        raise Refusal(Why.ON_A_BREAK)
    member.nudged_at, member.nudge_is_due = when_free(tx, table, member).wakes_at(tx.now), True
    return [
        note(Told.NUDGE_WAITS if member.nudged_at > tx.now else Told.NUDGE_SENT, guest=_label(caller, member, name))
    ]


def _label(caller: Caller, member: Member, typed: str) -> str:
    """Only the organiser knows the addresses that were invited."""
    is_organiser = caller.in_game().game.organiser == caller.address
    return str(Guest(member.address or "", member.name or ("" if is_organiser else typed)))
