"""Answers a question, from the asker's own view of the game alone."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.happenings import AuctionSettled, Happening, OrderStopped, TurnBegan, seen_by
from pbem.engine.income import income
from pbem.engine.orders import Bid
from pbem.reading.commands import Question, Request
from pbem.reading.language.turn import merged
from pbem.reading.language.typed import orders_among
from pbem.reading.text import plain
from pbem.referee.changes import Answer, ShowBoard, Told, note
from pbem.referee.commands.orders import trial_facts
from pbem.referee.game import Table, orders_in
from pbem.referee.inbound.case import Case
from pbem.referee.inbound.confirmations import as_said
from pbem.referee.inbound.outcomes import Outcome, open_proposal, try_out
from pbem.referee.inbound.proposals import may_talk
from pbem.referee.offers import Offer
from pbem.referee.outbound.replies import Response
from pbem.referee.positions import Place
from pbem.reports.views import Note
from pbem.verbs import Reach


def only_asks(case: Case) -> Outcome | None:
    """A question with no command beside it gets its answer first, in place of the board or the manual."""
    question, caller = case.script.question, case.caller
    if question is None or case.reaches != {Reach.NOTHING}:
        return None
    table = caller.table if caller.member else None
    if question.topic == "TRY" and table and table.has_begun:
        return _what_if(case, table, question)
    told = answer_to(case, question)
    if told is None:
        return None
    facts = {"news": _news(table, case, question) if table and question.topic == "STATUS NEWS" else ()}
    kind = "rules" if told.kind == Told.RULE_ANSWER else "status"
    return Outcome("answered a question", [told, Answer(kind, "answer", lambda: facts)])


def with_answer(case: Case, outcome: Outcome) -> Outcome:
    """For a question beside other commands."""
    question = case.script.question
    told = answer_to(case, question) if question and case.reaches != {Reach.NOTHING} else None
    if told is None:
        return outcome
    return replace(outcome, changes=[told, *(each for each in outcome.changes if not isinstance(each, ShowBoard))])


def answer_to(case: Case, question: Question) -> Note | None:
    """None for a question on a board that the asker has none of."""
    caller, (family, _, topic) = case.caller, question.topic.partition(" ")
    table = caller.table if caller.member or caller.is_invited else None
    game = table.view(caller.member) if table else None
    if family == "RULES":
        return note(Told.RULE_ANSWER, topic=topic, rules=table.rules if table else caller.tx.policy.rules, game=game)
    if family == "OTHER":
        return note(Told.NO_ANSWER, text=question.line if may_talk(case, question.line) else None)
    if table is None or game is None or game.board is None or family == "TRY":
        return None
    named = [seat for seat, name in enumerate(game.names) if not question.names.isdisjoint(plain(name).split())]
    rivals = [seat for seat in named if seat != game.seat]
    stops = _latest_turn(table, game.seat, game.seat) if topic == "FAILURE" else []
    stops = [each for each in stops if isinstance(each, OrderStopped)]
    incomes = [income(game.board, seat) for seat in game.board.seats]
    proposed = orders_among(offer.commands) if (offer := open_proposal(case)) else []
    facts = {"companies": question.companies, "stops": stops, "proposed": proposed}
    return note(Told.BOARD_ANSWER, topic=topic, game=game, rivals=rivals, incomes=incomes, **facts)


def _what_if(case: Case, table: Table, question: Question) -> Outcome:
    """The trial takes the waiting orders along, so that a YES to it drops none of them."""
    player = case.caller.member
    assert player is not None
    waiting = () if all(isinstance(each, Bid) for each in question.orders) else orders_in(player.market) or ()
    turn = merged(waiting, question.orders, adds=False)
    if problems := try_out(case, as_said([Request("TRY"), *turn])):
        return Outcome("answered a question", [note(Told.NO_TRIAL, problem=problems[0]), Answer("status", "answer")])
    facts = trial_facts(case.caller, turn) | {"asked": question.orders}
    return Outcome("answered a question", response=Response("trial", facts, Offer(tuple(turn))))


def _news(table: Table, case: Case, question: Question) -> Sequence[Happening]:
    """What the named rivals last did, or else all that has happened in this step and the two before."""
    own = case.caller.member.seat if case.caller.member else None
    rivals = [each.seat for each in table.players if not question.names.isdisjoint(plain(each.name).split())]
    turns = [each for seat in rivals if seat != own for each in _latest_turn(table, seat, own)]
    recent = seen_by(own, table.news_since(Place(max(table.place.step - 2, 1), 0))) if table.has_begun else []
    return [*[each for each in recent if isinstance(each, AuctionSettled)][-1:], *turns] if turns else recent


def _latest_turn(table: Table, seat: int | None, reader: int | None) -> list[Happening]:
    """What the reader may know of this seat's latest turn."""
    turn: list[Happening] = []
    is_theirs = False
    for each in seen_by(reader, table.position.happenings):
        if isinstance(each, TurnBegan):
            is_theirs = each.seat == seat
            turn = [each] if is_theirs else turn
        elif is_theirs and each.kind in ("Bought", "Sold", "CardPlayed", "OrderStopped"):
            turn.append(each)
    return turn
