"""Turns the clauses of each sentence into commands. A list, a bid or a plan may run over several sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pbem.engine.orders import Bid, Buy, Influence, Pass, Plan, Sell, trades_of
from pbem.engine.rules import Rules
from pbem.reading.commands import Ambiguous, Command, Entry, Request, Said, Unreadable
from pbem.reading.language.grammar import COURTESY, HEADING, ITEM, LEAD, LIMIT, ORDERS, TAIL, Clause, Cover
from pbem.reading.language.reasons import Misread
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import COMPANY, QUOTES, Token
from pbem.verbs import OWN_WORDS, VERBS, Reach, verb_of

_MOVES = {"RAISE": 1, "LOWER": -1}
_MOST_CARDS = 6
_LIMITS = {
    "BUY": {"max": 0, "under": -1, "price": 0, "strict": -1},
    "SELL": {"min": 0, "over": 1, "price": 0, "strict": 1},
}
_TWO_READINGS = (Misread.CHOOSE, Misread.MAYBE_QUOTED, Misread.MAYBE_WRAPPED, Misread.TALK_OR_ORDER, Misread.TWO_LINES)


@dataclass(slots=True)
class Statement:
    """What one sentence says."""

    line: str
    whole_line: str = ""
    commands: list[Command] = field(default_factory=list)
    is_plain: bool = True
    """Whether each command opens with its keyword, as the manual writes it."""
    is_estimate: bool = False
    doubt: Misread | None = None
    detail: str = ""
    has_fix: bool = True
    choices: tuple[Command, ...] = ()

    def ask(self, reason: Misread, has_fix: bool = True) -> None:
        self.doubt = reason if self.doubt is None or (self.has_fix and not has_fix) else self.doubt
        self.has_fix = self.has_fix and has_fix

    def entries(self) -> list[Entry]:
        if self.doubt is None:
            return [Said(self.whole_line or self.line, command, self.is_estimate) for command in self.commands]
        kind = Ambiguous if self.doubt in _TWO_READINGS else Unreadable
        return [kind(self.line, self.doubt, self.detail, tuple(self.commands) if self.has_fix else None, self.choices)]


@dataclass(slots=True)
class Builder:
    """For one mail, whose sentences it is given in order."""

    rules: Rules
    statements: list[Statement] = field(default_factory=list)
    _verb: str = ""
    """That of the last order or heading, which an item of a list takes."""
    _in_list: bool = False
    _line: int = 0
    """Where the last command stands."""
    _leads: set[str] = field(default_factory=set)
    """The marks of the words that lead to the next command."""
    _mentioned: set[str] = field(default_factory=set)
    """The companies in the last clause or unread passage that named any. "It" may stand for one."""
    _open: Statement | None = None
    """The statement whose end calls for another command."""

    def add(self, sentence: Sentence) -> Statement:
        statement = Statement(sentence.typed, sentence.whole_line, doubt=sentence.doubt, detail=sentence.detail)
        statement.is_estimate = sentence.has("estimated")
        self.statements.append(statement)
        for at, clause in enumerate(sorted(sentence.clauses, key=lambda clause: clause.has("ahead"))):
            if clause.role == LEAD:
                self._leads |= set(clause.all("mark"))
                self._open = self._open or statement
            elif (
                clause.role == COURTESY
                and self._open is statement
                and self._leads == {"and"}
                and (clause.end - clause.start > 1 or (clause.has("signs") and clause.has("polite")))
            ):
                self._open, self._leads = None, set()  # "and good luck"
            elif clause.is_command:
                self._open = None
                self._add_clause(clause, sentence, any(each.is_command for each in sentence.clauses[:at]))
                self._leads = {"and"} if clause.end == len(sentence.tokens) and sentence.ending == "," else set()
            self._note_companies(sentence.tokens[clause.start : clause.end])
        _check_form(sentence, statement)
        if len(sentence.readings) > 1:
            self._offer_choices(sentence.readings, statement)
        return statement

    def interrupt(self, tokens: Sequence[Token] = ()) -> None:
        """Something other than a command follows, or nothing does."""
        self._note_companies(tokens)
        if self._open:
            self._open.ask(Misread.UNFINISHED, has_fix=False)
        self._open, self._leads, self._in_list = None, set(), False

    def _note_companies(self, tokens: Sequence[Token]) -> None:
        self._mentioned = {token.value for token in tokens if token.kind == COMPANY} or self._mentioned

    def _offer_choices(self, readings: Sequence[Cover], statement: Statement) -> None:
        options = [[clause for clause in reading if clause.is_command] for reading in readings]
        if all(len(each) == 1 and each[0].get("argument") for each in options):
            statement.choices = tuple(Request(each[0].role, tuple(each[0].all("argument"))) for each in options)
        statement.ask(Misread.CHOOSE if statement.choices else Misread.NOT_SURE, has_fix=not statement.choices)

    def _add_clause(self, clause: Clause, sentence: Sentence, is_within: bool) -> None:
        statement, verb = self.statements[-1], clause.role
        keyword = sentence.matcher.keyword_at(clause.start)
        is_plain = keyword is not None and keyword[0].name == verb and (verb in ORDERS or clause.has("keyword"))
        statement.is_plain = statement.is_plain and is_plain
        corrects = "correction" in self._leads or ("hesitation" in self._leads and "and" not in self._leads)
        is_second = any(each.commands for each in self.statements) if verb == "WAIT" else self._last_order()
        if (corrects or clause.has("correction")) and is_second:
            statement.ask(Misread.ADDS_OR_REPLACES, has_fix=False)
        may_be_limit = verb == "BID" and clause.has("terse") and self._verb in _LIMITS  # "buy 2 rail, 1600 first"
        may_be_a_groan = verb == "NO" and "hesitation" in self._leads  # "Oh no"
        if clause.has("unsure") or "unsure" in self._leads or may_be_limit or may_be_a_groan:
            statement.ask(Misread.NOT_SURE)
        if clause.has("refers"):
            if len(self._mentioned) != 1:
                statement.ask(Misread.NOT_SURE, has_fix=False)
                return
            clause = clause._replace(found=(*clause.found, ("company", min(self._mentioned))))
        if verb == LIMIT:
            self._add_limit(clause, sentence.line > self._line)
            return
        self._line = sentence.line
        if verb == HEADING:
            self._verb, self._in_list, self._open = clause.get("verb"), True, statement
            return
        if verb == ITEM:
            verb = self._verb_of_item(clause, sentence, is_within)
        else:
            self._in_list = is_plain and any(":" in t.gap for t in sentence.tokens[clause.start + 1 : clause.start + 2])
        if verb == "BID":
            self._add_bid(clause, any("-" in token.gap for token in sentence.tokens[clause.start + 2 : clause.end]))
        elif verb in _LIMITS:
            self._add_trade(verb, clause, is_plain, is_within)
        elif verb in _MOVES:
            self._add_cards(verb, clause)
        elif verb:
            command = Pass() if verb == "PASS" else Request(verb, tuple(clause.all("argument")))
            if statement.is_plain or command not in statement.commands:
                statement.commands.append(command)
        if "else" in self._leads and verb not in (*_LIMITS, "BID"):
            statement.ask(Misread.EXTRA_WORDS, has_fix=False)
        self._verb = verb if verb in ORDERS - {"PASS"} else ""

    def _verb_of_item(self, clause: Clause, sentence: Sentence, is_within: bool) -> str:
        """Such as "1 oil". Alone under an order it may as well correct that order as add to it."""
        statement, is_offer = self.statements[-1], not clause.get("company")
        fits = bool(self._verb) and is_offer == (self._verb == "BID")
        is_linked = self._in_list or clause.has("same") or bool(self._leads & {"and", "else"})
        if fits and self._verb == "SELL" and clause.get("count").isdigit() and self._may_turn_to_buying(sentence):
            statement.ask(Misread.NOT_SURE)
            return "BUY" if sentence.has("for_me") else "SELL"
        if fits and (is_linked or (is_within and (bool(clause.get("count")) or self._verb in _MOVES))):
            return self._verb
        if is_offer:
            if fits or self._last_order() or len(clause.all("amount")) < 2:
                statement.ask(Misread.TWO_LINES if fits else Misread.NO_VERB)
            return "BID"
        if not (clause.get("count").isdigit() and sentence.has("polite") and self._verb != "SELL"):
            statement.ask(Misread.NO_VERB, has_fix=bool(clause.get("count")) or (is_within and fits))
        return "SELL" if clause.get("count") == "ALL" else self._verb if self._verb in _LIMITS or is_within else "BUY"

    def _may_turn_to_buying(self, sentence: Sentence) -> bool:
        """As in "sell my rail, then 2 food for me"."""
        return not self._in_list and (sentence.has("for_me") or "then" in self._leads)

    def _last_order(self) -> Statement | None:
        return next(
            (s for s in reversed(self.statements) if s.commands and not isinstance(s.commands[-1], Request)), None
        )

    def _take_back(self, last: Statement) -> None:
        """Move an order to the statement that completes it."""
        statement = self.statements[-1]
        last.commands.pop()
        if last is not statement:
            statement.line, statement.whole_line = f"{last.line} {statement.line}", ""
            if last.doubt and not last.commands:
                statement.ask(last.doubt, last.has_fix)
                last.doubt = None

    def _add_bid(self, clause: Clause, may_be_range: bool) -> None:
        statement, last, place = self.statements[-1], self._last_order(), clause.get("place")
        amounts = tuple(self.rules.auction.minimum if each == "least" else int(each) for each in clause.all("amount"))
        amounts *= int(clause.get("times") or 1)
        before = last.commands[-1] if last else None
        if last and isinstance(before, Bid) and (place not in ("", "1") or clause.role == ITEM):
            if place.isdigit() and int(place) != len(before.amounts) + 1:
                statement.ask(Misread.BAD_BID, has_fix=False)
            self._take_back(last)
            amounts = before.amounts + amounts
        elif place not in ("", "1", "next"):
            statement.ask(Misread.BAD_BID, has_fix=False)
        if (may_be_range or not statement.is_plain) and list(amounts) != sorted(amounts, reverse=True):
            statement.ask(Misread.NOT_SURE)
        statement.commands.append(Bid(amounts))

    def _add_trade(self, verb: str, clause: Clause, is_plain: bool, is_within: bool) -> None:
        statement, last = self.statements[-1], self._last_order()
        before = last.commands[-1] if last else None
        trades = trades_of(before) if before and not isinstance(before, Request) else ()
        typed, kind = clause.get("count"), clause.get("limit")
        if not typed and clause.role == ITEM and trades and (clause.has("same") or trades[-1].count in (None, 1)):
            typed = str(trades[-1].count or "ALL")
        elif not typed and not is_plain:
            statement.ask(Misread.NOT_SURE)
            typed = "ALL" if verb == "SELL" else "1"
        count = None if typed == "ALL" else int(typed or 1)
        if (kind and kind not in _LIMITS[verb]) or (verb == "BUY" and count is None):
            statement.ask(Misread.BAD_BUY if verb == "BUY" else Misread.BAD_SELL, has_fix=False)
        limit = int(clause.get("amount")) + _LIMITS[verb].get(kind, 0) if kind else None
        may_be_total = clause.has("total") and not clause.has("each") and count != 1
        is_list_item = clause.role == ITEM and is_within and trades and "else" not in self._leads
        may_be_shared = kind and is_list_item and trades[-1].limit is None
        may_be_count = (
            limit is not None and limit < min(self.rules.share_prices) // 10 and (kind == "price" or not is_plain)
        )
        if may_be_total or may_be_shared or may_be_count:
            statement.ask(Misread.NOT_SURE)
        company = clause.get("company")
        trade = Buy(count or 1, company, limit) if verb == "BUY" else Sell(count, company, limit)
        if "else" not in self._leads:
            statement.commands.append(trade)
        elif last and trades:
            if trades[-1].limit is None and not (is_plain and last.is_plain):
                statement.ask(Misread.NOT_SURE)
            self._take_back(last)
            statement.commands.append(Plan((*trades, trade)))
        else:
            statement.ask(Misread.EXTRA_WORDS, has_fix=False)

    def _add_limit(self, clause: Clause, is_on_own_line: bool) -> None:
        statement, last = self.statements[-1], self._last_order()
        trade = last.commands[-1] if last else None
        shift = _LIMITS[verb_of(trade).name].get(clause.get("limit")) if isinstance(trade, Buy | Sell) else None
        if last is None or not isinstance(trade, Buy | Sell) or shift is None:
            statement.ask(Misread.MAY_CHANGE_ORDERS, has_fix=False)
            return
        may_be_shared = any(isinstance(each, type(trade)) and each.limit is None for each in last.commands[-2:-1])
        if may_be_shared or is_on_own_line:
            statement.ask(Misread.TWO_LINES if is_on_own_line else Misread.NOT_SURE)
        self._take_back(last)
        statement.commands.append(replace(trade, limit=int(clause.get("amount")) + shift))

    def _add_cards(self, verb: str, clause: Clause) -> None:
        statement, count = self.statements[-1], clause.get("count") or "1"
        if clause.has("in_all") and any(isinstance(each, Influence) for each in statement.commands):
            count = "1"  # "rail up and oil down with my two cards"
        if not count.isdigit() or int(count) > _MOST_CARDS or clause.get("limit"):
            statement.ask(Misread.BAD_CARD, has_fix=False)
            return
        if len(set(clause.all("company"))) > 1 or (clause.role == ITEM and clause.get("count")):
            statement.ask(Misread.BAD_CARD, has_fix=False)
        statement.commands += [Influence(clause.get("company"), _MOVES[verb])] * int(count)


def _check_form(sentence: Sentence, statement: Statement) -> None:
    """A question mark, quotation marks or unread words around a command may make it no command."""
    verbs = [VERBS[clause.role] for clause in sentence.commands if clause.role in VERBS]
    if not sentence.commands:
        return
    changes_nothing = len(verbs) == len(sentence.commands) and all(verb.reach is Reach.NOTHING for verb in verbs)
    is_request = sentence.has("request") or (sentence.has("may") and sentence.has("polite"))
    if "?" in sentence.punctuation and not (changes_nothing or is_request or sentence.has("estimated")):
        statement.ask(Misread.NOT_SURE)
    marked = [at for at, token in enumerate(sentence.tokens) if not QUOTES.isdisjoint(token.gap)]
    has_own_words = any(verb.argument in OWN_WORDS or verb.argument.name in ("GUESTS", "ADDRESSES") for verb in verbs)
    is_unpaired = not QUOTES.isdisjoint(sentence.ending) and not marked
    if is_unpaired or any(
        at <= clause.start or (at < clause.end and not has_own_words) for at in marked for clause in sentence.commands
    ):
        statement.ask(Misread.IN_QUOTES)
    only = sentence.commands[0] if len(sentence.commands) == 1 else None
    is_exclaimed = bool(set(sentence.ending) - {"."}) or any(clause.role == TAIL for clause in sentence.clauses)
    if (
        only
        and only.role in _MOVES
        and only.has("terse")
        and is_exclaimed
        and not (sentence.has("polite") or only.has("estimated"))
    ):
        statement.ask(Misread.NOT_SURE)  # "Oil up again!" may be news
    if sentence.unread and any(c.role in _LIMITS and not c.get("count") for c in sentence.commands):
        statement.ask(Misread.NOT_SURE)  # in "buy oil, a fair amount" the unread words give the count
    everyday = [clause.role for clause in sentence.commands if clause.has("everyday")]
    if any(everyday.count(verb) > 1 and VERBS[verb].reach is Reach.ENTRY for verb in everyday):
        statement.ask(Misread.NOT_SURE, has_fix=False)  # "New year, new luck"
    if sentence.unread and any(verb.is_final for verb in verbs):
        statement.ask(Misread.EXTRA_WORDS)
