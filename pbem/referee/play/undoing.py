"""Whether a player's last market turn can be taken back, and doing so."""

import json
from datetime import datetime

from pbem.engine.happenings import CardPlayed
from pbem.engine.reasons import Reason
from pbem.referee.caller import Why
from pbem.referee.game import Table
from pbem.referee.positions import Place
from pbem.statuses import Status
from pbem.store.columns import Cause, Delay
from pbem.store.tables import Member


def reason_against(table: Table, player: Member) -> Reason | None:
    """From public facts alone."""
    if not table.game.allows_undo:
        return Why.UNDO_IS_OFF
    if table.game.status != Status.RUNNING:
        return Why.NOT_RUNNING
    board = table.board
    if board.phase != "market" or player.seat in board.yet_to_play:
        return Why.TOO_LATE_TO_UNDO if board.year > 1 or board.phase == "final" else Why.NOTHING_TO_UNDO
    turn = board.order.index(player.seat or 0)
    if not json.loads(table.game.turns)[turn]:  # a missed deadline is not undone
        return Why.NOTHING_TO_UNDO
    if player.undo_year == board.year:
        return Why.UNDO_USED
    if player.turn_date is None:
        return Why.TOO_LATE_TO_UNDO
    shows_a_card = any(isinstance(each, CardPlayed) for each in table.news_since(Place(table.place.step, turn + 1)))
    return Why.TOO_LATE_TO_UNDO if shows_a_card else None


def take_back(table: Table, player: Member, now: datetime) -> None:
    """The bots that moved since will move again."""
    board, game = table.board, table.game
    turn = board.order.index(player.seat or 0)
    for seat in board.order[turn + 1 : board.turns_played]:
        table.players[seat].bot_moves -= 1
    player.own_moves, player.undo_year = player.own_moves and player.own_moves - 1, board.year
    player.turn_date = None
    promised = game.deadline_at or now
    table.change_delays(add=[Delay(Cause.UNDO, now, promised, now, each.seat) for each in table.awaited()])
    game.turns = json.dumps(json.loads(game.turns)[:turn])
    for member in table.members:
        if (seen := table.seen_by(member)) and seen > table.place:
            member.seen, member.seen_turn = table.place
