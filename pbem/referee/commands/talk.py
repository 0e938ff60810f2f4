"""Table talk."""

from datetime import timedelta

from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands.organiser import named_player
from pbem.referee.outbound.bulletins import announce
from pbem.store.marks import spend
from pbem.store.tables import Member


def say(visit: Visit, text: str) -> None:
    _pass_on(visit, "say", text, None)


def tell(visit: Visit, text: str) -> None:
    listener, message = named_player(visit.seated()[0], text)
    if not message:
        raise Refusal("bad_argument", "TELL")
    _pass_on(visit, "tell", message, listener)


def _pass_on(visit: Visit, kind: str, text: str, listener: Member | None) -> None:
    desk, limits = visit.desk, visit.desk.policy.limits
    table, speaker = visit.seated()
    if table.game.status == "abandoned":
        raise Refusal("not_running")
    if len(text) > limits.talk_characters:
        raise Refusal("talk_too_long", limits.talk_characters)
    if not spend(desk.session, f"talk {speaker.id}", desk.now, limits.talk_per_day, timedelta(days=1)):
        raise Refusal("too_much_talk", limits.talk_per_day)
    text = "".join(character for character in text if character.isprintable() or character == "\u200d")
    announce(desk, table, kind, author=speaker, only_for=listener, name=speaker.name, text=text)
    if not any(note.kind == "talk_sent" for note in visit.notes):
        visit.note("talk_sent")
