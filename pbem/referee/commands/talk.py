"""Table talk."""

from datetime import timedelta

from pbem.referee.caller import Caller, Refusal, Why
from pbem.referee.changes import Changes, Told, announcement, note
from pbem.referee.play import seats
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
