"""Decides what a mail's text comes to. There are three outcomes:

1. Every sentence matched whole: its commands are `Said`, and run at once.
2. The commands matched whole, and other sentences did not: they are `Said`, and those are `unread`. A YES runs them.
3. Anything was guessed, or the other text may bear on the commands: the script holds a problem, whose `fix` is the
   proposal. Only look-ups, which change nothing, are ever `Said` on a guess.
"""

from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.orders import Order, Pass, parse_order
from pbem.reading.commands import (
    Command,
    NotAllowed,
    Problem,
    Proposal,
    Question,
    Request,
    Said,
    Script,
    Unreadable,
    Which,
)
from pbem.reading.language.amending import picked
from pbem.reading.language.guesses.likeliest import kind_of, likeliest_option, likeliest_turn, may_bear
from pbem.reading.language.guesses.passage import Passage
from pbem.reading.language.guesses.requests import request_with_argument, requests_in, respelt
from pbem.reading.language.matching import TALK
from pbem.reading.language.meaning import Clash
from pbem.reading.language.mistakes import checked, is_beyond_guessing, mistake_in
from pbem.reading.language.reasons import Misread, Unclear
from pbem.reading.language.sentences import ORDER_CLASSES, Sentence, closing_of, sentences_of
from pbem.reading.language.situation import Situation
from pbem.reading.language.tokens import COMPANY
from pbem.reading.language.turn import is_part_of, merged
from pbem.reading.language.typed import Typed, as_commands, orders_among, read_typed
from pbem.reading.language.vocabulary import ORDER_VERBS, classes_of
from pbem.reading.message.marks import QUOTE
from pbem.reading.text import plain
from pbem.verbs import VERBS, Reach, verb_of

MOST_CHARACTERS = 20_000
"""Of text that may hold a command or a doubt."""
_MOST_GUESSED = 400
"""Tokens. In a longer text nothing is guessed, and it counts as bearing on the commands."""
_LOOK_UPS = ("STATUS", "RULES", "HELP", "OTHER", "TRY")


def read_script(lines: Sequence[str], situation: Situation, *, wrapped: bool, most: int) -> Script:
    """`wrapped` says that the mail program may have broken long lines; `most` is the limit on commands."""
    script = _short_forms(lines, situation)
    if script is None:
        lines, prose = _without_long_prose(lines, situation)
        if sum(map(len, lines)) > MOST_CHARACTERS:
            return Script([NotAllowed("", Misread.TOO_MUCH_TEXT)])
        sentences = sentences_of(lines, situation, wrapped)
        if sum(len(each.commands) for each in sentences) > most:
            return Script([NotAllowed("", Misread.TOO_MANY_ORDERS, most)])
        script = _Reader(sentences, situation).script()
        script.unread += prose
    if len(script.corrected() or script.said) > most:
        return Script([NotAllowed("", Misread.TOO_MANY_ORDERS, most)])
    return replace(script, entries=checked(script.entries, situation.rules))


def _short_forms(lines: Sequence[str], situation: Situation) -> Script | None:
    """A mail of nothing but orders in their canonical form, as programs send them, needs no patterns."""
    texts = [each.strip() for line in lines if line != QUOTE for each in line.split(";") if each.strip()]
    try:
        script = Script([Said(text, parse_order(text)) for text in texts])
    except ValueError:
        return None
    words = {word for text in texts for word in text.split()}
    known = {*situation.rules.companies, "ELSE", "ALL", "MAX", "MIN", *VERBS}
    least = situation.rules.auction.minimum
    is_grouped = any(text.startswith("BID") and min(map(int, text.split()[1:])) < least for text in texts)  # BID 1 200
    script.why = [(text, "a short form") for text in texts]
    return script if all(word.isdigit() or word in known for word in words) and not is_grouped else None


def _without_long_prose(lines: Sequence[str], situation: Situation) -> tuple[Sequence[str], list[str]]:
    """Of a very long letter, only the lines that may hold a command or a doubt are read. Also gives the first other."""
    if sum(map(len, lines)) <= MOST_CHARACTERS:
        return lines, []
    kept: list[str] = []
    prose: list[str] = []
    for line in lines:
        words = plain(line[:MOST_CHARACTERS]).split()
        is_prose = len(words) > 5 and all(word not in situation.companies and word not in ORDER_VERBS for word in words)
        is_prose = is_prose and all(each.isdisjoint(("takes_back", "condition")) for each in classes_of(words))
        (prose if is_prose else kept).append(line)
        if len(kept) > MOST_CHARACTERS:
            break
    return kept, prose[:1]


class _Reader:
    def __init__(self, sentences: Sequence[Sentence], situation: Situation) -> None:
        self.situation, self.all = situation, [_heard(respelt(each, situation), situation) for each in sentences]
        self.sentences = [each for each in self.all if not each.is_footer]
        self.unread = [each for each in self.sentences if each.clauses is None]
        self.guessed: list[Sentence] = []
        self.is_answered = False

    def script(self) -> Script:
        try:
            script = self._decide()
        except Unclear as unclear:
            script = Script([Unreadable(self._line(self.sentences), unclear.reason)])
        self.is_answered = script.question is not None
        script.unread = [each.text for each in self.unread]
        script.loosely_read = [each.text for each in self.guessed]
        closing = closing_of(self.sentences)
        script.talk = [each.text for each in self.sentences if each not in closing and self._is_talk(each)]
        script.repeatable = [
            each.text for each in self.unread if each in closing or not each.has("takes_back condition")
        ]
        is_yes = Request("YES") in script.commands
        script.signature = [it.text for it in self.unread if it in closing or (is_yes and not it.has("personal chat"))]
        script.why = [(each.text, self._why(each)) for each in self.all]
        return script

    def _decide(self) -> Script:
        matched = [each for each in self.sentences if each.clauses is not None]
        try:
            typed = read_typed(matched, self.situation, has_other_text=bool(self.unread))
        except Clash:
            self.unread = [each for each in self.sentences if each.clauses is None or each.commands]
            return self._guess(self.sentences) or Script([Unreadable(self._line(self.unread), Misread.NOT_SURE)])
        question = self._typed_question(matched)
        if not self.unread:
            return self._as_script(typed, question)
        if mistakes := self._mistakes([each for each in self.unread if each.tokens and is_beyond_guessing(each)]):
            return Script([*typed.said, *mistakes])
        if all(verb_of(each).reach is Reach.NOTHING for each in typed.commands):
            return self._guess(self.sentences) or self._nothing_guessed(Script(list(typed.said), question=question))
        return self._beside_unread_text(typed)

    def _mistakes(self, sentences: Sequence[Sentence]) -> list[Problem]:
        return [found for each in sentences if (found := mistake_in(each, self.situation.rules))]

    def _as_script(self, typed: Typed, question: Question | None = None) -> Script:
        line = " ".join(dict.fromkeys(each.line for each in typed.said))
        if typed.turns:
            return Script([Which(line, Misread.CHOOSE, turns=typed.turns)])
        if typed.doubt:
            is_quoted = any(each.may_be_quoted for each in self.sentences)
            reason = Misread.MAYBE_QUOTED if is_quoted else typed.doubt
            return Script([Proposal(line, reason, fix=tuple(typed.commands), alone=typed.alone)], question=question)
        return Script(list(typed.said), question=question)

    def _beside_unread_text(self, typed: Typed) -> Script:
        question, is_yes = self._question_beside(), typed.commands == [Request("YES")]
        others = [
            each for each in self.sentences if not (is_yes and question and each in self.unread and "?" in each.ending)
        ]
        passage = self._passage(others)
        if passage and (all(each.clauses for each in others) or not may_bear(passage)):
            return self._as_script(typed, question)
        orders = orders_among(typed.commands)
        guessed = self._corrected(orders)
        if guessed and guessed != orders:
            requests = [each for each in typed.commands if isinstance(each, Request) and each.verb != "YES"]
            self.guessed = self.unread
            return Script([Proposal(self._line(self.unread), Misread.GUESSED, fix=(*requests, *guessed))])
        if mistakes := self._mistakes(self.unread):
            return Script([*typed.said, *mistakes])
        if typed.turns:
            return self._as_script(typed)
        if any(each.has("takes_back swaps") and each.speaks_of_orders for each in self.unread) and not guessed:
            return Script([*typed.said, Unreadable(self._line(self.unread), Misread.MAY_CHANGE_ORDERS)])
        further = [each for each in requests_in(self.sentences, self.situation) if each not in typed.commands]
        problem = Proposal(self._line(self.unread), Misread.MAY_CHANGE_ORDERS, fix=(*typed.commands, *further))
        return Script([problem], question=question)

    def _corrected(self, orders: Sequence[Order]) -> list[Order] | None:
        """The turn that the whole mail seems to mean. Words under the typed orders are read as an amendment of them."""
        last = max(at for at, each in enumerate(self.sentences) if each.commands)
        is_below = orders and all(each in self.sentences[last:] for each in self.unread)
        passage = self._passage(self.unread if is_below else self.sentences)
        if passage and is_below:
            passage = Passage(passage.sentences, replace(self.situation, draft=tuple(orders)))
        try:
            guessed = likeliest_turn(passage) if passage and kind_of(passage) == "ORDERS" else None
        except Unclear:
            return None
        may_drop = is_below or self.situation.turn or any(each.has("takes_back") for each in self.unread)
        return (
            guessed if not guessed or may_drop or is_part_of(orders, guessed) else merged(orders, guessed, adds=False)
        )

    def _guess(self, sentences: Sequence[Sentence]) -> Script | None:
        passage = self._passage(sentences)
        if passage is None:
            return None
        kind = kind_of(passage)
        requests = requests_in(sentences, self.situation)
        if kind.split()[0] in _LOOK_UPS and not requests:
            return self._look_up(kind, passage)
        commands = [*requests, *(each for each in self._commands(kind, passage, requests) if each not in requests)]
        if not commands:
            return None
        self.guessed = self.unread
        return Script([Proposal(self._line(self.unread), Misread.GUESSED, fix=tuple(commands))])

    def _commands(self, kind: str, passage: Passage, requests: Sequence[Command]) -> Sequence[Command]:
        situation = self.situation
        if kind == "OPTION" and situation.suggestions:
            option = picked(situation.suggestions, likeliest_option(passage))
            changed = Passage(passage.sentences, replace(situation, draft=tuple(option)))
            return (passage.mentions and likeliest_turn(changed)) or option
        if kind == "ORDERS" and not any(verb_of(each).reach is Reach.ENTRY for each in requests):
            turn = likeliest_turn(passage)
            return [] if turn is None or turn == list(situation.waiting) else as_commands(turn, situation.waiting)
        if kind == "PASS":
            return [Pass()]
        is_request = (
            kind in VERBS and not requests and (situation.is_asked or kind not in ("YES", "NO") or not situation.view)
        )
        request = request_with_argument(kind, self.unread) if is_request else None
        return [request] if request else []

    def _look_up(self, kind: str, passage: Passage) -> Script:
        question = self._question(kind, passage)
        verb = kind.split()[0] if kind.split()[0] in ("RULES", "HELP") else "STATUS"
        line, self.guessed, self.unread = self._line(self.unread), self.unread, []
        return Script([Said(line, Request(verb), is_estimate=True)], question=question)

    def _question(self, kind: str, passage: Passage) -> Question | None:
        line = self._line(passage.sentences)
        names = frozenset(token.text for each in passage.sentences for token in each.tokens) & self.situation.names
        if kind == "TRY":
            try:
                alone = Passage(passage.sentences, replace(self.situation, waiting=(), draft=()))
                orders = likeliest_turn(alone)
            except Unclear:
                orders = None
            kind = "TRY" if orders else "STATUS PRICE" if passage.mentions else "STATUS ORDERS"
            return Question(kind, line, tuple(passage.mentions), names, tuple(orders or ()))
        return Question(kind, line, tuple(passage.mentions), names) if kind == "OTHER" or " " in kind else None

    def _typed_question(self, matched: Sequence[Sentence]) -> Question | None:
        """The topic of a look-up: as its pattern names it, or else as guessed from a sentence that asks."""
        look_ups = [(each, clause) for each in matched for clause in each.commands if clause.role in _LOOK_UPS[:3]]
        for sentence, clause in look_ups:
            passage = Passage([sentence], self.situation)
            if clause.get("topic"):
                return self._question(f"{clause.role} {clause.get('topic')}", passage)
            if clause.end - clause.start > 2 and (kind := kind_of(passage)).startswith(("STATUS ", "RULES ")):
                return self._question(kind, passage)
        return None

    def _question_beside(self) -> Question | None:
        passage = self._passage([each for each in self.unread if "?" in each.ending])
        kind = kind_of(passage) if passage else ""
        return self._question(kind, passage) if passage and kind.startswith(("STATUS ", "RULES ")) else None

    def _nothing_guessed(self, script: Script) -> Script:
        if mistakes := self._mistakes(self.unread):
            return Script(list(mistakes))
        passage = self._passage(self.sentences)
        if script.entries or passage is None or (kind := kind_of(passage)) in ("CHAT", "YES", "NO"):
            return script
        if kind == "ASK" and any("?" in each.ending for each in self.unread):
            return self._look_up("OTHER", passage)
        return Script([Unreadable(self._line(self.unread), Misread.NOT_SURE)])

    def _passage(self, sentences: Sequence[Sentence]) -> Passage | None:
        own = [each for each in sentences if not any(clause.role in TALK for clause in each.commands)]
        return Passage(own, self.situation) if 0 < sum(len(each.tokens) or 1 for each in own) <= _MOST_GUESSED else None

    def _is_talk(self, sentence: Sentence) -> bool:
        """Whether it may be offered to the table. What has a figure in it may be a sealed order."""
        if sentence.clauses is not None:
            return not sentence.commands and any(clause.has("talk") for clause in sentence.clauses)
        kinds = {token.kind for token in sentence.tokens if token.value}
        is_remark = len(sentence.tokens) > 3 and not sentence.has(ORDER_CLASSES)
        is_question = "?" in sentence.ending and self.is_answered
        return sentence not in self.guessed and not is_question and (not kinds or (kinds == {COMPANY} and is_remark))

    def _why(self, sentence: Sentence) -> str:
        if sentence.is_footer:
            return "a signature or a footer"
        if sentence in self.guessed:
            return "guessed"
        if sentence.clauses is None or sentence in self.unread:
            return "not understood"
        return "; ".join(f"{clause.role}: {clause.pattern}" for clause in sentence.clauses)

    @staticmethod
    def _line(sentences: Sequence[Sentence]) -> str:
        return " ".join(each.text for each in sentences)


def _heard(sentence: Sentence, situation: Situation) -> Sentence:
    """A soft yes or no, such as "ok", is a mere courtesy where nothing was asked."""
    if situation.is_asked or not any(clause.has("soft") for clause in sentence.commands):
        return sentence
    clauses = sentence.clauses or ()
    if any(not clause.has("soft") for clause in sentence.commands):
        return replace(sentence, clauses=None)
    return replace(
        sentence, clauses=tuple(each._replace(role="courtesy") if each.has("soft") else each for each in clauses)
    )
