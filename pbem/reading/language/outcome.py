"""Decides what a mail's sentences come to. There are three outcomes:

1. Every sentence matched whole: its commands are `Said`, and run at once.
2. The commands matched whole, and other sentences did not: they are `Said`, and those are `unread`. A YES runs them.
3. Anything was guessed, or the other text may bear on the commands: the script holds a problem, whose `fix` is the
   proposal. Only look-ups, which change nothing, are ever `Said` on a guess.
"""

from collections.abc import Sequence
from dataclasses import replace

from pbem.reading.commands import Problem, Proposal, Question, Request, Said, Script, Unreadable, Which
from pbem.reading.language.guesses.commands import corrected, guessed_commands
from pbem.reading.language.guesses.likeliest import LOOK_UPS, MAY_BEAR, SURELY_BEARS, bearing, kind_of
from pbem.reading.language.guesses.passage import Passage, passage_of
from pbem.reading.language.guesses.questions import question_beside, question_of, typed_question
from pbem.reading.language.guesses.requests import requests_in, respelt
from pbem.reading.language.matching import TALK
from pbem.reading.language.meaning import Clash
from pbem.reading.language.mistakes import is_beyond_guessing, mistake_in
from pbem.reading.language.reasons import Misread, Unclear
from pbem.reading.language.sentences import ORDER_CLASSES, Sentence, closing_of, line_of
from pbem.reading.language.situation import Situation
from pbem.reading.language.tokens import COMPANY
from pbem.reading.language.typed import Typed, orders_among, read_typed
from pbem.verbs import Reach, verb_of

_YES = Request("YES")


def outcome_of(sentences: Sequence[Sentence], situation: Situation) -> Script:
    heard = [respelt(each, situation) for each in sentences]
    heard = heard if situation.is_asked else [each.without_soft_answers() for each in heard]
    if any(clause.role == "YES" and not clause.has("unsure") for each in heard for clause in each.commands):
        heard = [replace(each, clauses=None) if _may_be_chat(each) else each for each in heard]
    mail = _Mail([each for each in heard if not each.is_footer], situation)
    try:
        script = mail.decide()
    except Unclear as unclear:
        script = Script([Unreadable(line_of(mail.sentences), unclear.reason)])
    closing, is_yes = closing_of(mail.sentences), _YES in script.commands
    return replace(
        script,
        unread=[each.text for each in mail.unread],
        talk=[each.text for each in mail.sentences if each not in closing and mail.is_talk(each, script)],
        repeatable=[each.text for each in mail.unread if each in closing or not each.has("takes_back condition")],
        signature=[each.text for each in mail.unread if each in closing or (is_yes and not each.has("personal chat"))],
        why=[(each.text, mail.why(each)) for each in heard],
    )


def _may_be_chat(sentence: Sentence) -> bool:
    """Beside a plain yes, words such as "I'm back from holiday" must not call for a second one."""
    roles = {it.role if it.has("unsure") else "" for it in sentence.commands}
    return len(sentence.tokens) > 2 and bool(roles) and roles <= {"AWAY", "NAME", "TIMEZONE", "LANGUAGE", *TALK}


class _Mail:
    def __init__(self, sentences: Sequence[Sentence], situation: Situation) -> None:
        self.sentences, self.situation = sentences, situation
        self.unread = [each for each in sentences if each.clauses is None]
        self.guessed: list[Sentence] = []

    def decide(self) -> Script:
        matched = [each for each in self.sentences if each.clauses is not None]
        try:
            typed = read_typed(matched, self.situation, has_other_text=bool(self.unread))
        except Clash:
            self.unread = [each for each in self.sentences if each.clauses is None or each.commands]
            return self._guess() or self._not_sure()
        question = typed_question(matched, self.situation)
        if not self.unread:
            return self._as_typed(typed, question)
        if mistakes := self._mistakes([each for each in self.unread if each.tokens and is_beyond_guessing(each)]):
            return Script([*typed.said, *mistakes])
        if all(verb_of(each).reach is Reach.NOTHING for each in typed.commands):
            return self._guess() or self._nothing_guessed(Script(list(typed.said), question=question))
        return self._beside_unread_text(typed)

    def _as_typed(self, typed: Typed, question: Question | None = None) -> Script:
        line = " ".join(dict.fromkeys(each.line for each in typed.said))
        if typed.turns:
            return Script([Which(line, Misread.CHOOSE, turns=typed.turns)])
        if typed.doubt:
            reason = Misread.MAYBE_QUOTED if any(each.may_be_quoted for each in self.sentences) else typed.doubt
            return Script([Proposal(line, reason, fix=tuple(typed.commands), alone=typed.alone)], question=question)
        return Script(list(typed.said), question=question)

    def _beside_unread_text(self, typed: Typed) -> Script:
        question = question_beside(self.unread, self.situation)
        asking = [each for each in self.unread if question and typed.commands == [_YES] and "?" in each.ending]
        passage = passage_of([each for each in self.sentences if each not in asking], self.situation)
        # Much small talk would drown one sentence that bears on the commands, so each is also weighed alone.
        alone = ([it for it in self.sentences if it.clauses or it is each] for each in self.unread)
        parts = [passage, *(passage_of(each, self.situation) for each in alone if passage and len(self.unread) > 1)]
        chance = max(bearing(each) if each else MAY_BEAR for each in parts)
        if chance < MAY_BEAR or asking == self.unread:
            return self._as_typed(typed, question)
        orders, line = orders_among(typed.commands), line_of(self.unread)
        turn = corrected(orders, self.sentences, self.situation)
        if turn and turn != orders:
            requests = [each for each in typed.commands if isinstance(each, Request) and each != _YES]
            self.guessed = self.unread
            return Script([Proposal(line, Misread.GUESSED, fix=(*requests, *turn))])
        if mistakes := self._mistakes(self.unread):
            return Script([*typed.said, *mistakes])
        if typed.turns:
            return self._as_typed(typed)
        is_taken_back = any(each.has("takes_back swaps") and each.speaks_of_orders for each in self.unread)
        if not turn and (is_taken_back or (orders and chance >= SURELY_BEARS)):
            return Script([*typed.said, Unreadable(line, Misread.MAY_CHANGE_ORDERS)])
        further = [each for each in requests_in(self.sentences, self.situation) if each not in typed.commands]
        return Script([Proposal(line, Misread.MAY_CHANGE_ORDERS, fix=(*typed.commands, *further))], question=question)

    def _guess(self) -> Script | None:
        passage = passage_of(self.sentences, self.situation)
        if passage is None:
            return None
        if passage.leaves_the_draft:
            passage = Passage(passage.sentences, replace(self.situation, draft=()))
        kind = kind_of(passage)
        requests = requests_in(self.sentences, self.situation, kind)
        if kind.split()[0] in LOOK_UPS and not requests:
            return self._look_up(kind, passage)
        commands = [*requests, *(each for each in guessed_commands(kind, passage, requests) if each not in requests)]
        if not commands:
            return None
        self.guessed = self.unread
        return Script([Proposal(line_of(self.unread), Misread.GUESSED, fix=tuple(commands))])

    def _look_up(self, kind: str, passage: Passage) -> Script:
        if kind == "HELP" and self.situation.view and any(each.is_question for each in self.unread):
            kind = "RULES WRITING"  # a question never gets the whole manual
        verb = kind.split()[0] if kind.startswith(("RULES", "HELP")) else "STATUS"
        self.guessed, self.unread = self.unread, []
        said = Said(line_of(self.guessed), Request(verb), is_estimate=True)
        return Script([said], question=question_of(kind, passage))

    def _nothing_guessed(self, script: Script) -> Script:
        if mistakes := self._mistakes(self.unread):
            return Script(list(mistakes))
        passage = passage_of(self.sentences, self.situation)
        kind = kind_of(passage, or_runner_up=False) if passage and not script.entries else "CHAT"
        self.guessed = self.unread if kind in ("YES", "NO") else []  # meant for us, so it is no talk
        is_question = any(each.is_question for each in self.unread)
        may_be_for_us = is_question or self.situation.turn or any(each.speaks_of_orders for each in self.unread)
        if passage is None or kind in ("CHAT", "YES", "NO") or (kind == "ASK" and not may_be_for_us):
            return script
        topic = "STATUS ORDERS" if kind == "ORDERS" else "OTHER"
        return self._look_up(topic, passage) if is_question else self._not_sure()

    def _not_sure(self) -> Script:
        return Script([Unreadable(line_of(self.unread), Misread.NOT_SURE)])

    def _mistakes(self, sentences: Sequence[Sentence]) -> list[Problem]:
        return [found for each in sentences if (found := mistake_in(each, self.situation.rules))]

    def is_talk(self, sentence: Sentence, script: Script) -> bool:
        """Whether it may be offered to the table. What has a figure in it may be a sealed order."""
        if sentence.clauses is not None:
            return not sentence.commands and any(clause.has("talk") for clause in sentence.clauses)
        kinds = {token.kind for token in sentence.tokens if token.value}
        is_remark = len(sentence.tokens) > 3 and not sentence.has(ORDER_CLASSES)
        is_question = "?" in sentence.ending and script.question is not None
        return sentence not in self.guessed and not is_question and (not kinds or (kinds == {COMPANY} and is_remark))

    def why(self, sentence: Sentence) -> str:
        if sentence.is_footer:
            return "a signature or a footer"
        if sentence in self.guessed:
            return "guessed"
        if sentence.clauses is None or sentence in self.unread:
            return "not understood"
        return "; ".join(f"{clause.role}: {clause.pattern}" for clause in sentence.clauses)
