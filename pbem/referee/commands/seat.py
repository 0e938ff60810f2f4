"""What can happen to a seat: a holiday, a new name, a return, a resignation, a successor."""

from datetime import timedelta

from pbem.reading.language.times import parse_absence
from pbem.referee.caller import Refusal, Visit
from pbem.referee.commands.lobby import own_name, revoke_tokens, take_free_seat
from pbem.referee.game import LIVE, OPEN, Table
from pbem.referee.names import LONGEST_NAME, is_usable, name_key, shown, tidy_name, unique_name
from pbem.referee.outbound.bulletins import announce
from pbem.referee.outbound.outbox import reader_of
from pbem.referee.outbound.reports import report_to
from pbem.referee.schedule.deadlines import open_wait, refit
from pbem.referee.transaction import Desk
from pbem.store.tables import Member


def away(visit: Visit, absence: str) -> None:
    """The allowance is spent when the absence is declared. What a deadline does not yet rest on can be taken back."""
    desk = visit.desk
    table, player = visit.playing()
    is_owing = any(each is player for each in table.owing())
    spent_until = max(desk.now, table.game.deadline_at or desk.now) if is_owing else desk.now
    if player.away_until and player.away_until > spent_until:
        player.away_seconds -= int((player.away_until - spent_until).total_seconds())
        player.away_until = spent_until
    if absence == "OFF":
        visit.note("away_off")
        return
    wanted = parse_absence(absence)[0].end(desk.now, reader_of(desk, visit.person).zone)
    if wanted <= desk.now:
        raise Refusal("away_past")
    begins = max(desk.now, player.away_until or desk.now)
    allowance = timedelta(days=desk.policy.limits.away_days, seconds=-player.away_seconds)
    if allowance <= timedelta() and wanted > begins:
        raise Refusal("away_used")
    player.away_until = max(begins, min(wanted, begins + allowance))
    player.away_seconds += int((player.away_until - begins).total_seconds())
    if player.away_until < wanted:
        visit.note("away_capped")
    refit(desk, table)
    facts = {"name": player.name, "until": player.away_until.isoformat()}
    announce(desk, table, "away", author=player, name=player.name, until=facts["until"])
    visit.note("away", **facts | {"name": shown(player.name)})


def rename(visit: Visit, text: str) -> None:
    name, table, member = tidy_name(text), visit.table, visit.member
    rivals = [player for player in table.players if player is not member] if table and member else []
    if not is_usable(name) or any(name_key(player.name) == name_key(name) for player in rivals):
        raise Refusal("bad_name", LONGEST_NAME)
    visit.person.name = name
    if table and member and table.game.status in OPEN and member.name != name:
        if table.has_begun:
            announce(visit.desk, table, "renamed", author=member, old=member.name, name=name)
        member.name = name
    visit.note("named", name=shown(name))


def resign(visit: Visit) -> None:
    table, player = visit.playing()
    hand_to_bot(visit.desk, table, player)
    visit.note("you_left", game=table.game.name)


def hand_to_bot(desk: Desk, table: Table, player: Member) -> None:
    vacate(desk, table, player)
    player.control = "bot"
    announce(desk, table, "resigned", at_once=True, name=player.name)
    if table.game.status != "running" and table.game.organiser is None:
        table.game.status = "running"  # so that it finds nobody left, and ends


def vacate(desk: Desk, table: Table, player: Member) -> None:
    """The player's tokens die and their waiting orders go. If they organised the game, the next person does."""
    if player.address:
        revoke_tokens(desk, table, player.address)
    was_organiser = player.address is not None and table.game.organiser == player.address
    player.address = player.successor = player.thread = player.prompt_id = player.away_until = None
    player.bid = player.bid_date = player.market = player.market_date = None
    player.bid_held = player.market_held = False
    if was_organiser:
        people = sorted((each for each in table.players if each.address), key=lambda each: each.control != "person")
        table.game.organiser = people[0].address if people else None


def take_over(visit: Visit) -> None:
    """A YES to an invitation, whether to a free seat or to someone else's."""
    desk, table = visit.desk, visit.table
    if table is None:
        raise Refusal("nothing_to_confirm")
    member = table.member(visit.address)
    if member and member.role == "invited":
        take_free_seat(visit, table)
        return
    player = next((each for each in table.players if each.successor == visit.address), None)
    if player is None or table.game.status not in LIVE:
        raise Refusal("already_started" if table.has_begun and member is None else "nothing_to_confirm")
    if member:
        desk.remove_member(table, member)
    old, visit.person.consented = player.name, True
    player.name = unique_name(own_name(visit), [each for each in table.members if each is not player])
    player.address, player.successor, player.seen, player.heard = visit.address, None, 0, table.game.bulletins
    table.game.organiser = table.game.organiser or visit.address
    announce(desk, table, "took_over", at_once=True, old=old, name=player.name)
    _take_control(desk, table, player)
    visit.later.append(lambda: None if player.id in table.reported else report_to(desk, table, player, visit))


def welcome_back(visit: Visit) -> None:
    """Any word from a player sends the caretaker home."""
    table, player = visit.table, visit.member
    if table and player and player.control == "caretaker" and table.game.status in LIVE:
        announce(visit.desk, table, "back", at_once=table.game.status == "asleep", author=player, name=player.name)
        visit.note("back", name=shown(player.name))
        _take_control(visit.desk, table, player)


def _take_control(desk: Desk, table: Table, player: Member) -> None:
    player.control, player.missed = "person", 0
    if table.game.status == "asleep":
        table.game.status = "running"
        open_wait(desk, table)
    elif any(each is player for each in table.owing()):
        refit(desk, table, desk.now + table.period / 2)
