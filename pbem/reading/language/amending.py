"""The plain amendments: drop a company, change a count, swap a company, flip a card, lift the limits."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.orders import Bid, Order
from pbem.reading.language.matching import Clause
from pbem.reading.language.reasons import Misread, Unclear
from pbem.reading.language.situation import Suggestion
from pbem.reading.language.turn import CARDS, OPPOSITE, TRADES, Wish, orders_of, wishes_of


def picked(suggestions: Sequence[Suggestion], option: str) -> list[Order]:
    """`option` is a number, "last" or a purpose."""
    for number, each in enumerate(suggestions, 1):
        if option in (str(number), each.purpose) or (option == "last" and number == len(suggestions)):
            return list(each.orders)
    raise Unclear(Misread.NO_SUCH_OPTION)


def amended(turn: Sequence[Order], clause: Clause) -> list[list[Order]]:
    """Each turn that the amendment may mean. Raises `Unclear` if there is none."""
    bids, wishes = [order for order in turn if isinstance(order, Bid)], wishes_of(turn)
    changed = [each for each in _amended_wishes(wishes, clause) if each != wishes or clause.has("remark")]
    turns = [[*bids, *orders_of(each, None)] for each in changed]
    if bids and not clause.get("limit") and (amount := int(clause.get("amount") or 0)):
        later = (min(each, amount) for each in bids[0].amounts[1:])
        turns.insert(0, [Bid((amount, *later)), *orders_of(wishes, None)])
    if not turns:
        raise Unclear(Misread.NOTHING_TO_AMEND)
    return turns


def is_mere_remark(clause: Clause, orders: Sequence[Order]) -> bool:
    """As "no cards" is beside orders that play none."""
    return clause.has("remark") and _amended_wishes(wishes_of(orders), clause) == [wishes_of(orders)]


def _amended_wishes(wishes: list[Wish], clause: Clause) -> list[list[Wish]]:
    company, verb = clause.get("company"), clause.get("verb")
    meant = [it for it in wishes if company in ("", it.company) and verb in ("", it.verb, it.sort)]
    trades = [each for each in (meant if clause.role == "recount" else wishes) if each.verb in TRADES]

    def each_changed(candidates: Sequence[Wish], **changes: object) -> list[list[Wish]]:
        return [[replace(it, **changes) if it is old else it for it in wishes] for old in candidates]  # type: ignore[arg-type]

    if clause.role == "drop" and (place := clause.get("place")):
        return [without(wishes, wishes[-1:] if place == "last" else wishes[int(place) - 1 : int(place)])]
    if clause.role == "drop" and clause.has("kept"):
        return [without(wishes, [it for it in wishes if it not in meant])] if meant else []
    if clause.role == "drop":
        return [without(wishes, meant)] if company or clause.has("remark") else [without(wishes, [it]) for it in meant]
    if clause.role == "flip":
        return [each for it in meant if it.verb in CARDS for each in each_changed([it], verb=OPPOSITE[it.verb])]
    if clause.role == "unlimit":
        return [[replace(each, limit=None) for each in wishes]]
    if clause.role == "swap" and len(companies := clause.all("company")) == 2:
        old, new = companies[::-1] if clause.has("new_first") else companies
        named = [each for each in wishes if each.company == old]
        if clause.get("size"):
            return [[replace(each, company=new) if each in named else each for each in wishes]]
        return each_changed([each for each in named if each in trades] or named, company=new)
    if clause.role == "swap":
        return each_changed(trades or wishes, company=company)
    if count := clause.get("count"):
        return each_changed(trades, size="exactly", number=int(count))
    return each_changed([it for it in trades if it.limit or clause.get("limit")], limit=int(clause.get("amount")))


def without(wishes: Sequence[Wish], dropped: Sequence[Wish]) -> list[Wish]:
    """A second choice becomes a first one when the trade that it stood in for goes."""
    kept: list[Wish] = []
    has_first_choice = False
    for wish in wishes:
        has_first_choice = has_first_choice and wish.is_fallback
        if wish not in dropped:
            kept.append(replace(wish, is_fallback=has_first_choice))
            has_first_choice = True
    return kept
