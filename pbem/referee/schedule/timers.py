"""What happens without a mail: reminders, deadlines, talk that has waited long enough, and making up for an outage."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from pbem.referee.game import Table
from pbem.referee.outbound.bulletins import announce, send_unheard
from pbem.referee.outbound.outbox import post
from pbem.referee.play.advance import advance, resolve, wrap_up
from pbem.referee.schedule.deadlines import plan_reminder, refit, set_alarm, sleeper
from pbem.referee.transaction import Desk
from pbem.store.tables import Game, Member, Outgoing

MISSES_ALLOWED = 2
_WORTH_A_NOTICE = timedelta(minutes=10)
_SENDERS_RETRY_WITHIN = timedelta(hours=6)


def ring(desk: Desk, table: Table, read_up_to: datetime) -> None:
    """Every mail that arrived by `read_up_to` has been handled."""
    game = table.game
    look_again = None
    if game.status == "running" and game.deadline_at:
        if game.deadline_at > read_up_to:
            _remind(desk, table)
        elif not _enforce(desk, table):
            look_again = desk.now + min(timedelta(minutes=1), table.period / 2)
    if game.bulletins_due_at and game.bulletins_due_at <= desk.now:
        send_unheard(desk, table)
    wrap_up(desk, table)
    set_alarm(table, look_again)


def give_back_time(desk: Desk, down_since: datetime) -> None:
    """While our own listener is down, mail waits at its senders. So the clock of a near deadline stood still."""
    near = select(Game.id).where(Game.status == "running", col(Game.deadline_at) < desk.now + _SENDERS_RETRY_WITHIN)
    for game_id in desk.session.exec(near).all():
        table = desk.table(game_id)
        game = table.game
        if game.deadline_at and game.opened_at and game.deadline_at > down_since:
            left = game.deadline_at - max(down_since, game.opened_at)
            floor = min(desk.now - down_since, _SENDERS_RETRY_WITHIN, table.period)
            _move(desk, table, desk.now + max(left, floor))
            wrap_up(desk, table)
        desk.session.flush()
        del desk.tables[game_id]


def _remind(desk: Desk, table: Table) -> None:
    owing = {player.id for player in table.owing()}
    for player in [player for player in table.players if player.remind_at and player.remind_at <= desk.now]:
        if player.id in owing and player.address and _may_remind(desk, table, player):
            post(desk, player.address, "reminder", "reminder", table=table, facts={"chart": None}, is_news=True)
            player.reminders += 1
        plan_reminder(desk, table, player)


def _may_remind(desk: Desk, table: Table, player: Member) -> bool:
    who, deadline = sleeper(desk, table, player), table.game.deadline_at
    is_in_time = deadline is not None and desk.now < deadline
    return is_in_time and (who is None or who.is_awake(desk.now)) and _prompt_left_at(desk, player) is not None


def _prompt_left_at(desk: Desk, player: Member) -> datetime | None:
    """None while the mail that asks for orders is still in the outbox."""
    prompt = desk.session.exec(select(Outgoing.state, Outgoing.done_at).where(Outgoing.id == player.prompt_id)).first()
    if prompt is not None and prompt[0] == "queued":
        return None
    return (prompt[1] if prompt else None) or datetime.min.replace(tzinfo=desk.now.tzinfo)


def _enforce(desk: Desk, table: Table) -> bool:
    """False while a prompt has not left, so that someone's time has not begun."""
    game, owing = table.game, table.owing()
    assert game.deadline_at is not None and game.opened_at is not None
    left_at = [_prompt_left_at(desk, player) for player in owing]
    if None in left_at:
        for player in table.players:
            player.remind_at = None
        return False
    began = max(filter(None, left_at), default=game.opened_at)
    if began + table.period > game.deadline_at:
        game.opened_at = max(game.opened_at, began)
    if not (_move(desk, table, began + table.period) or _grant_grace(desk, table, owing)):
        _count_misses(desk, table, owing)
    return True


def _move(desk: Desk, table: Table, not_before: datetime) -> bool:
    moved = refit(desk, table, not_before)
    if moved >= _WORTH_A_NOTICE:
        for player in table.awaited():
            announce(desk, table, "moved", at_once=True, only_for=player)
    return bool(moved)


def _grant_grace(desk: Desk, table: Table, owing: list[Member]) -> bool:
    seconds = table.game.grace_seconds
    first_timers = [player for player in owing if not player.graced] if seconds else []
    for player in first_timers:
        player.graced = True
        announce(desk, table, "grace", at_once=True, name=player.name, seconds=seconds)
    if first_timers:
        refit(desk, table, desk.now + timedelta(seconds=seconds))
    return bool(first_timers)


def _count_misses(desk: Desk, table: Table, owing: list[Member]) -> None:
    resolve(table)
    for player in owing:
        player.missed += 1
        announce(desk, table, "missed", only_for=player)
        if player.missed >= MISSES_ALLOWED and table.game.status == "running":
            player.control = "caretaker"
            announce(desk, table, "caretaker", name=player.name)
    advance(desk, table, has_moved=True)
