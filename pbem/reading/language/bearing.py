"""Whether unread words may bear on the commands beside them. They may, unless they show another subject.

Each list holds named checks, and the first that fires decides. A passage that no check knows is asked about.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto

from pbem.reading.language.grammar import LEAD, NAME, Clause
from pbem.reading.language.letterheads import is_signature, may_be_signature
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.vocabulary import phrases
from pbem.reading.language.wording import CHAT, DOUBT, GAME, LIFE, Wording


class Bearing(IntEnum):
    COURTESY = auto()
    NONE = auto()
    UNKNOWN = auto()  # the commands likely stand, so a YES sends them
    LIKELY = auto()


@dataclass(frozen=True, slots=True)
class Position:
    """Where unread words stand among the commands."""

    has_orders: bool
    """If not, the commands are such as `YES` or a setting."""
    companies: frozenset[str]
    """Those in the orders."""
    only_passes: bool = False
    is_after: bool = False
    """Whether a command stands somewhere above them."""
    is_just_before: bool = False
    is_signed: bool = False
    """Whether a name or a sign-off stands between them and the last command."""
    only_bids: bool = False


class Passage(Wording):
    def __init__(self, sentence: Sentence, clause: Clause, position: Position) -> None:
        name = next((each for each in sentence.clauses if each.role == NAME and each.start == clause.end), clause)
        span = slice(clause.start, name.end)
        super().__init__(sentence.tokens[span], sentence.matcher.setting, sentence.classes[span])
        self.sentence, self.position, self.start = sentence, position, clause.start
        self.ending = sentence.tokens[clause.end].gap if clause.end < len(sentence.tokens) else sentence.ending
        self.is_closed = not set(self.ending).isdisjoint(".!?")
        self.is_before_a_lead = any(each.role == LEAD and each.start == clause.end for each in sentence.clauses)
        self.is_before_a_subject = any(t.text in phrases("personal") for t in sentence.tokens[clause.end :][:1])
        if "?" in self.ending or (self.opens_with("asks") and not self.is_closed and not self._lacks_a_subject):
            self.classes.add("question")
        if self.companies - position.companies:
            self.classes.add("other_company")

    @property
    def _lacks_a_subject(self) -> bool:
        """As in "…, is very bad" and "was a long day", which open like questions and are none."""
        is_asked = any(each & {"pointer", "personal", "others", "player", "company"} for _, each in self.solid[1:3])
        return self.words[0] in phrases("copula") and self.topics > 0 and not is_asked

    @property
    def refuses(self) -> bool:
        """Whether it holds a "no" that stands by itself."""
        is_apart = [True, *(bool(token.gap) for token, _ in self.solid[1:]), True]
        return any("negation" in each and is_apart[at] and is_apart[at + 1] for at, (_, each) in enumerate(self.solid))

    @property
    def leads_on(self) -> bool:
        """Whether the next command is part of what it says."""
        is_open = ":" in self.ending or (self.ends_with("dangling") and not (self.is_closed or self.is_before_a_lead))
        return self.position.is_just_before and is_open


def _signs(p: Passage) -> bool:
    return p.position.is_signed and not p.sentence.commands and is_signature(p.sentence, p)


def _is_only_sayings_or_a_name(p: Passage) -> bool:
    is_own_line = not p.sentence.commands and not p.leads_on
    return (
        not p.solid
        or (is_own_line and (p.is_a_name or _are_initials(p)))
        or (is_own_line and may_be_signature(p.sentence, p, p.position.is_signed))
    )


def _are_initials(p: Passage) -> bool:
    is_short = len(p.words) < 4 and all(len(word) == 1 and word.isalpha() for word in p.words)
    return is_short and p.solid[0][0].has_capital and set(p.ending) <= {"."}


def _takes_back(p: Passage) -> bool:
    is_elsewhere = (p.has(LIFE) or p.topics > 1) and not p.has(f"{GAME} object") and len(p.words) > 4
    is_refusal = (
        p.refuses
        or (p.ends_with("negation") and (not p.topics or len(p.words) < 4))
        or (p.has("negation sign") and not p.topics and len(p.words) < 4)
    )
    return p.position.is_after and not is_elsewhere and (p.has("takes_back") or is_refusal)


def _sets_a_condition(p: Passage) -> bool:
    opens = p.opens_with("condition timing" if p.position.is_after else "condition", within=3)
    is_about_play = p.has(f"{GAME} player others pointer number") or p.topics < 2
    return (opens and is_about_play) or (p.has("condition") and p.has("company"))


def _turns_a_card(p: Passage) -> bool:
    """As in "I put my rail card down, to push it up"."""
    moves = {clause.role for clause in p.sentence.commands}
    return ("LOWER" in moves and p.has("up_word")) or ("RAISE" in moves and p.has("down_word"))


def _is_half_an_order(p: Passage) -> bool:
    is_fragment = p.topics < 2 and len(p.words) < 7 and not p.has(f"remark {CHAT}") and p.has("other_company number")
    is_trade = p.has("trade") and p.has("other_company number quantity") and not p.has("others player")
    return p.position.is_after and (is_fragment or is_trade)


def _cites_the_orders(p: Passage) -> bool:
    is_cited = p.has("takes_back elsewhen traded") or p.ends_with("negation") or (p.has("negation") and not p.is_closed)
    is_unsure = not p.ending and bool(p.sentence.commands) and p.has("hedge sign player") and p.topics < 2
    return p.leads_on and (is_cited or is_unsure)


def _may_take_back(p: Passage) -> bool:
    is_about_life = p.has(LIFE) and not p.has(f"{GAME} pointer player others")
    has_condition = p.has("condition") or (p.has("timing") and (p.position.is_after or bool(p.sentence.commands)))
    is_late_apology = p.has("apology") and not p.position.is_after and not p.leads_on and not p.has("company number")
    if has_condition and (p.opens_with("condition timing", within=3) or not is_about_life):
        return True
    return p.has("sign") or (p.has("takes_back") and not is_late_apology)


def _announces_the_orders(p: Passage) -> bool:
    is_label = ":" in p.ending and bool(p.sentence.commands) and len(p.words) > 1
    is_plain = (
        is_label
        or p.has("announces")
        or (p.has(CHAT) and ":" in p.ending and (bool(p.sentence.commands) or len(p.solid) < 6))
    )
    is_doubtful = p.has(f"{DOUBT} traded reports past others question number other_company") or (
        p.ends_with("player") and len(p.words) < 3
    )
    return p.leads_on and is_plain and not is_doubtful and not p.position.is_after


def _opens_the_order(p: Passage) -> bool:
    """As in "kindly assist to" and "I had a cup of tea and". An unknown verb, as in "I dread to", may deny it."""
    if not (p.leads_on and p.sentence.commands) or p.position.is_after or "?" in p.sentence.punctuation:
        return False
    if p.is_before_a_subject and p.ends_with("contrast"):  # "sorry Walt, but I lower oil"
        return not p.has("condition hedge elsewhen company number")
    is_own_clause = p.is_before_a_subject and p.words[-1] in phrases("and")
    is_told = p.has("others player traded reports past")
    plays_a_card = p.has("card_word") and all(each.role in ("RAISE", "LOWER") for each in p.sentence.commands)
    is_own_act = p.has("personal") and p.topics <= plays_a_card
    is_open = is_own_clause or (not is_told and (":" in p.ending or p.opens_with("requests") or is_own_act))
    return is_open and not p.has(f"{DOUBT} question number other_company quantity")


def _leads_on(p: Passage) -> bool:
    return p.leads_on


def _governs_the_order(p: Passage) -> bool:
    """As in "Bob thinks I buy 2 oil", "next year, buy 2 oil" and "imagine I buy 2 oil"."""
    if not p.position.is_just_before or not p.sentence.commands:
        is_open = p.position.is_just_before and not p.ending and not p.has(LIFE)
        return is_open and (p.opens_with("negation hedge", within=2) or p.ends_with("reports traded elsewhen"))
    is_subject = p.ends_with("others player") and not p.is_before_a_subject
    runs_into_it = not p.ending and (is_subject or p.ends_with("negation traded reports", within=3))
    is_open = p.has("elsewhen hedge") and (p.topics < 4 or p.ends_with("elsewhen hedge", within=4))
    return is_open or p.has("question") or (runs_into_it and not p.is_before_a_lead)


def _explains_a_pass(p: Passage) -> bool:
    """As in "nothing takes my fancy", where a negation changes nothing."""
    return p.position.only_passes and len(p.words) > 2 and not p.has("company number hedge question contrast object")


def _explains_a_bid(p: Passage) -> bool:
    """As in "I really want to go first" and "not feeling rich this year"."""
    has_weight = p.has(
        "takes_back condition timing hedge elsewhen question contrast object company number forbids past"
    )
    is_reason = (p.has("bid_word") and not p.has("negation")) or (p.has(CHAT) and not p.has("pointer trade order_noun"))
    return (
        p.position.only_bids
        and len(p.words) > 3
        and is_reason
        and not (has_weight or p.refuses or p.has("quantity traded"))
    )


def _doubts_from_above(p: Passage) -> bool:
    """Above the orders people give their news and their reasons, so it takes more to doubt these."""
    is_own, is_long = not p.has("others player"), p.has(CHAT) or p.topics > 2
    return (
        (p.has("trade") and p.has("other_company number quantity") and is_own)
        or (
            p.has("hedge question")
            and (p.has("trade order_noun") or (p.has("pointer") and p.topics < 2) or not is_long)
        )
        or (p.has("elsewhen traded") and p.has("order_noun trade pointer") and is_own and not p.has(CHAT))
        or (p.has("negation") and p.has("trade pointer") and is_own and not p.has(f"remark company {CHAT}"))
    )


def _gives_news_or_reasons(p: Passage) -> bool:
    if p.has("company"):
        is_remark = p.has("remark traded") or (p.has(CHAT) and not p.has("number quantity"))
        return is_remark or not p.has("other_company number quantity")
    if p.has("number"):
        return p.has(f"remark {CHAT}") or (p.topics > 2 and not p.has("order_noun"))
    return p.has(f"remark announces {CHAT}") or p.topics > 0 or not p.has(f"{DOUBT} pointer")


def _rounds_off_the_order(p: Passage) -> bool:
    """As in "with me card" and "on the way out": more words of the order's own sentence, none of any weight."""
    has_weight = p.has(f"{DOUBT} question number quantity other_company traded") or p.ends_with("dangling")
    is_another = p.has("trade order_noun") and (p.has("pointer") or p.words[0] in phrases("and"))
    is_another = is_another or (p.opens_with("card_word") and not p.sentence.tokens[p.start].gap)
    return bool(p.sentence.commands) and not has_weight and not is_another and not p.opens_with("trade")


def _doubts_from_below(p: Passage) -> bool:
    """Below the orders people change their minds, so more is asked of these words."""
    has_subject = p.topics > 0 and not p.opens_with("negation contrast") and not p.has("contrast question")
    is_elsewhere = (
        p.has(LIFE)
        or (p.topics > 1 and p.has("banter"))
        or (has_subject and bool(p.sentence.commands))
        or (p.has("banter") and p.has("others player personal"))
    )
    is_thin = p.topics < 2 or (p.topics < 3 and not p.has(CHAT))
    is_hesitant = p.has("hedge") and (is_thin or p.has("personal player") or len(p.words) < 8)
    is_at_the_orders = p.has(f"{GAME} number quantity") or is_hesitant or (p.has("pointer") and is_thin)
    if p.has(f"{DOUBT} question") and (is_at_the_orders or p.opens_with("contrast") or p.refuses or not is_elsewhere):
        return True
    is_trade = p.has("trade traded") and (p.has("company number pointer quantity order_noun") or not is_elsewhere)
    return (
        is_trade
        or (p.ends_with("negation") and not p.sentence.commands)
        or (p.has("forbids") and not p.has("personal others player"))
        or (p.words[0] in phrases("and") and p.has("quantity pointer number traded"))
        or (
            p.has("order_noun")
            and (p.has("number pointer quantity other_company") or not p.has(f"{CHAT} others player"))
        )
        or (p.opens_with("pointer") and p.has("past"))
        or (p.has("object") and len(p.solid) < 7 and not p.has(f"personal remark {CHAT}"))
        or (p.ends_with("dangling") and not p.is_closed and p.topics < 2 and not p.has(CHAT))
    )


def _has_its_own_subject(p: Passage) -> bool:
    if p.has("company"):
        is_opinion = (p.has(f"remark {CHAT}") or p.topics > 1) and not p.has("number quantity")
        return is_opinion and (not p.has("other_company") or (p.has(CHAT) and p.topics > 1) or p.has("others player"))
    if p.has("number"):
        return p.has(CHAT) and (p.topics > 1 or (len(p.words) > 3 and p.opens_with("small_talk")))
    if p.has("personal") and not p.has(f"{CHAT} player others") and p.topics < 2 and not p.sentence.commands:
        return False  # "I'm dithering"
    if p.has("quantity pointer"):
        return p.has(CHAT) or p.topics > 1 or (p.topics > 0 and p.has("remark") and bool(p.sentence.commands))
    is_aside = p.topics > 0 and (bool(p.sentence.commands) or p.position.is_signed)
    return p.has(f"{CHAT} player thanks") or p.topics > 3 or p.names_someone or is_aside


def _is_idle(p: Passage) -> bool:
    """As in "Remain blessed," and "Kettle's on.": a sign-off or a finished remark, with no word of game or doubt."""
    if p.has(f"{GAME} {DOUBT} quantity number question traded reports"):
        return False
    if p.has("pointer personal"):
        is_of_another = p.topics > 0 and len(p.words) > 4 and not (p.has("past") or p.opens_with("pointer personal"))
        return p.is_closed and is_of_another
    is_sign_off = p.ending == "," and not p.sentence.commands and p.solid[0][0].has_capital
    is_remark = p.is_closed and p.solid[0][0].has_capital
    is_foreign = p.topics > 1 and not p.classes and len(p.words) > 2 and p.solid[0][0].has_capital
    return p.position.is_signed or is_sign_off or is_foreign or (len(p.words) > 1 and is_remark)


def _is_an_afterthought(p: Passage) -> bool:
    """As in "never did trust that lot of crooks": a long remark whose only doubt is a plain negation or contrast."""
    has_weight = p.has(f"{GAME} takes_back condition timing hedge elsewhen forbids number quantity question object")
    is_at_the_orders = p.has("pointer") and (p.opens_with("pointer") or p.has("traded past") or p.topics < 2)
    is_long = (p.topics > 2 or (p.topics > 1 and p.has(CHAT))) and not p.has("past")
    return is_long and not (
        has_weight or is_at_the_orders or p.refuses or p.opens_with("contrast negation") or p.ends_with("negation")
    )


def _asks_about_life(p: Passage) -> bool:
    """As in "How is the new job?", above the orders."""
    is_apart = not p.sentence.commands and p.has("question") and p.topics > 0
    return is_apart and not p.has(f"{GAME} {DOUBT} pointer number quantity personal")


def _refuses(p: Passage) -> bool:
    is_reserve = p.opens_with("condition contrast", within=2) and p.has("condition negation")
    return p.position.is_after and (is_reserve or (p.ends_with("negation") and p.topics < 2))


def _has_reserves(p: Passage) -> bool:
    is_doubt = p.has("hedge negation elsewhen timing") and not p.has(f"{CHAT} question")
    is_order = p.has("company") and p.has("number trade")
    return is_doubt or is_order or p.has("takes_back condition") or (p.has("contrast") and p.position.is_after)


def _is_any_other(p: Passage) -> bool:
    return True


Checks = tuple[tuple[Callable[[Passage], bool], Bearing], ...]

_FIRST: Checks = ((_signs, Bearing.COURTESY), (_is_only_sayings_or_a_name, Bearing.NONE))
_BESIDE_ORDERS: Checks = (
    *_FIRST,
    (_takes_back, Bearing.LIKELY),
    (_sets_a_condition, Bearing.LIKELY),
    (_is_half_an_order, Bearing.LIKELY),
    (_cites_the_orders, Bearing.LIKELY),
    (_may_take_back, Bearing.UNKNOWN),
    (_turns_a_card, Bearing.UNKNOWN),
    (_announces_the_orders, Bearing.NONE),
    (_opens_the_order, Bearing.NONE),
    (_leads_on, Bearing.UNKNOWN),
    (_governs_the_order, Bearing.UNKNOWN),
    (_explains_a_pass, Bearing.NONE),
    (_explains_a_bid, Bearing.NONE),
)
_ABOVE: Checks = (
    *_BESIDE_ORDERS,
    (_asks_about_life, Bearing.NONE),
    (_doubts_from_above, Bearing.UNKNOWN),
    (_gives_news_or_reasons, Bearing.NONE),
)
_BELOW: Checks = (
    *_BESIDE_ORDERS,
    (_rounds_off_the_order, Bearing.NONE),
    (_is_an_afterthought, Bearing.NONE),
    (_doubts_from_below, Bearing.UNKNOWN),
    (_has_its_own_subject, Bearing.NONE),
    (_is_idle, Bearing.NONE),
)
# The referee has what cannot be taken back wait for a YES beside any unread text.
_BESIDE_REQUESTS: Checks = (
    *_FIRST,
    (_refuses, Bearing.LIKELY),
    (_has_reserves, Bearing.UNKNOWN),
    (_is_any_other, Bearing.NONE),
)


def bearing(sentence: Sentence, clause: Clause, position: Position) -> Bearing:
    passage = Passage(sentence, clause, position)
    checks = _BESIDE_REQUESTS if not position.has_orders else _BELOW if position.is_after else _ABOVE
    return next((found for check, found in checks if check(passage)), Bearing.UNKNOWN)
