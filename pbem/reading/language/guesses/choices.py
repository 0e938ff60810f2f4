"""The questions that a guess is made of. Each is a list of options; the same lists serve to learn the weights."""

from collections.abc import Collection, Iterable, Sequence

from pbem.engine.orders import Bid
from pbem.reading.language.guesses.passage import LARGEST_COUNT, MARKS, Passage
from pbem.reading.language.guesses.weights import Option
from pbem.reading.language.turn import CARDS, TRADES, Wish, wishes_of

UNNAMED = -1
"""The place of a company that the mail does not name."""
Size = tuple[str, int]


def _crossed(name: str, features: Iterable[str]) -> set[str]:
    return {f"{name}&{each}" for each in features}


def _with(features: frozenset[str], more: set[str]) -> frozenset[str]:
    """Most mails have no more, and then all their options share one set."""
    return features | more if more else features


def kind_options(passage: Passage, kinds: Iterable[str]) -> list[Option[str]]:
    """What the mail is as a whole: orders, chat, a question on the cash, and so on."""
    turn = passage.situation.turn
    trades = sum(each.verb in TRADES for each in wishes_of(turn))
    state = f"waiting={min(trades, 2)} named={bool(passage.mentions)}" if turn else "nothing waits"
    features = passage.whole | {state} | _crossed(state, passage.all_tags)
    features |= _crossed("waits", passage.all_words if turn else ())
    return [Option(kind, f"kind {kind}", features) for kind in kinds]


def bearing_options(passage: Passage) -> list[Option[bool]]:
    """May the words that were not matched change the commands that were?"""
    matched = [at for at, word in enumerate(passage.words) if word.is_matched and word.text not in MARKS]
    commands = [at for at in matched if any(tag.startswith("typed") for tag in passage.words[at].tags)] or [0]
    unread = [at for at, word in enumerate(passage.words) if not word.is_matched]
    features = {"bias", f"length={len(unread).bit_length()}", *passage.bag("any", unread)}
    features |= {f"pair:{passage.text(at - 1)} {passage.text(at)}" for at in unread}
    features |= passage.bag("next", [at for at in unread if 0 < at - commands[-1] <= 4])
    features |= passage.bag("just before", [at for at in unread if 0 < commands[0] - at <= 3])
    above, below = [at for at in unread if at < commands[0]], [at for at in unread if at > commands[0]]
    features |= passage.tags("above", above) | passage.tags("below", below)
    features.add(f"above={len(above).bit_length()} below={bool(below)}")
    features |= {each for each in passage.whole if each.startswith("typed:")}
    return [Option(False), Option(True, "bears", frozenset(features))]


def deed_options(passage: Passage, verb: str, company: str) -> list[Option[int | None]]:
    """Is this company to be bought, sold, raised or lowered? The value is the place that says so."""
    waiting = wishes_of(passage.situation.turn)
    state = {f"has {each.verb}" for each in waiting if each.company == company}
    state |= {"verb waits" for each in waiting if each.verb == verb}
    state = state or {"other orders wait"} if waiting else state
    with_state = state.union(*(_crossed(each, passage.all_words) for each in state - {"other orders wait"}))
    options: list[Option[int | None]] = [Option(None)]
    for at in passage.mentions.get(company, ()):
        options.append(Option(at, verb, _with(passage.around(at), with_state)))
    view = passage.situation.view
    if view is None or company in passage.mentions:
        return options
    if verb == "BUY" or (view.holding(company) if verb == "SELL" else company in view.hand):
        about = passage.all_tags | state | _crossed(f"holds={view.holding(company) > 0}", passage.all_words)
        for at in passage.tagged("everything", "rest_stands", "card"):
            options.append(Option(at, f"{verb} of all", passage.around(at) | about))
    if any(each.company == company for each in waiting):
        turned = {each for each in with_state if each.startswith("has")}
        turned |= passage.whole | {f"waiting={min(len(waiting), 3)}"}
        old = next(each for each in waiting if each.company == company)
        turned |= passage.close("it", _references(passage, old)) | {f"others={bool(passage.mentions)}"}
        options.append(Option(UNNAMED, f"{verb} turned", frozenset(turned)))
    return options


def _references(passage: Passage, wish: Wish) -> list[int]:
    """The words that may speak of a waiting order by its kind or its place, as "the sale" and "the last one" do."""
    waiting = wishes_of(passage.situation.turn)
    ordinals = {"first": 0, "second": 1, "third": 2, "last": -1}
    places = [name for name, at in ordinals.items() if wish in waiting[at:][:1]]
    return passage.tagged({"BUY": "purchase", "SELL": "sale"}.get(wish.verb, "card"), *places)


def stay_options(passage: Passage, wish: Wish, added: Collection[tuple[str, str]]) -> list[Option[bool]]:
    """Does this waiting order stay? That rests on what is said of it or of the others, and on what is added."""
    waiting = wishes_of(passage.situation.turn)
    named, meant = passage.mentions.get(wish.company, []), _references(passage, wish)
    if named:
        has_twin = sum(each.company == wish.company for each in waiting) > 1
        state = f"named {wish.sort} twin={has_twin}"
        features = set().union(*map(passage.around, named)) | passage.close(state, named) | passage.close("both", meant)
        features |= passage.close(wish.verb, named)
    else:
        is_new = bool(passage.mentions.keys() - {each.company for each in waiting})
        is_only = sum(each.sort == wish.sort for each in waiting) == 1
        state = f"unnamed {wish.sort} new={is_new} only={is_only}"
        others = {at for each in waiting for at in passage.mentions.get(each.company, ())}
        others |= {at for each in waiting for at in _references(passage, each)}
        features = passage.close("meant", meant) | passage.close("other", () if meant else others)
        features |= _crossed(f"unnamed named={bool(passage.mentions)}", passage.all_words)
        features |= _crossed("unnamed", passage.whole)
    ways = {
        f"added {verb == wish.verb} {company == wish.company} {(verb in CARDS) == (wish.verb in CARDS)}"
        for verb, company in added
    }
    for way in ways or ["nothing added"]:
        features |= _crossed(f"{way} named={bool(named)}", passage.all_words)
    features |= {state, f"{state} meant={bool(meant)}"} | _crossed(state, passage.all_tags)
    return [Option(False), Option(True, "stays", frozenset(features))]


def _context(passage: Passage, at: int, state: str) -> frozenset[str]:
    """The words that bear on one order's size or limit."""
    if at == UNNAMED:
        state += f" unnamed, others={bool(passage.mentions)}"
        return frozenset(_crossed(state, ["bias"]) | _crossed(f"others={bool(passage.mentions)}", passage.all_words))
    return passage.around(at) | {state} | passage.all_tags


def _link(passage: Passage, at: int, number_at: int, state: str) -> frozenset[str]:
    """How a number stands to a company."""
    features = passage.near(number_at) | {state} | passage.all_tags
    features |= passage.bag("clause-", passage.span(number_at, -1, MARKS))
    features |= passage.bag("clause+", passage.span(number_at, 1, MARKS))
    features |= passage.tags("next", passage.span(number_at, 1, ())[:6])
    features.add(f"is last={number_at == passage.numbers[-1][0]}")
    if at == UNNAMED or not passage.words[at].company:
        return frozenset({*features, f"unnamed, others={bool(passage.mentions)}"})
    company = passage.words[at].company
    distances = {each: abs(each - number_at) for each in passage.mentions[company]}
    at = min(distances, key=lambda each: (each != at and distances[each] > 2, distances[each]))
    between = range(min(at, number_at) + 1, max(at, number_at))
    side = "before" if number_at < at else "after"
    in_way = {passage.text(each) for each in between} & {*MARKS, "#company", "#count", "#amount"}
    features |= {f"{side} {min(len(between), 6)}", f"{side} over {' '.join(sorted(in_way))}"}
    if len(between) <= 3:
        features.add(f"{side} between:{' '.join(map(passage.text, between))}")
    return frozenset(features | passage.bag(side, between[:10]) | passage.tags("at company", range(at - 2, at + 3)))


def size_options(passage: Passage, verb: str, at: int, old: Wish | None, gone: Wish | None) -> list[Option[Size]]:
    """How many shares or cards? `old` is the waiting order that this one changes, and `gone` one that it replaces."""
    state = f"{verb} old={bool(old)} gone={bool(gone)}"
    context = _context(passage, at, state)
    sizes: dict[str, Size] = {"one": ("exactly", 1), "two": ("exactly", 2)}
    if verb in TRADES:
        sizes |= {"half": ("half", 1), "all": ("all", 1)} if verb == "SELL" else {"most": ("most", 1)}
    if gone and not old and verb in TRADES and (gone.size == "exactly" or verb == "SELL"):
        sizes["inherited"] = gone.size, gone.number
    had = _count_of(old, passage) if old else 0
    if old:
        changed = {"doubled": had * 2, "halved": had // 2, "one more": had + 1, "one fewer": had - 1}
        sizes |= {"same": (old.size, old.number)} | {name: ("exactly", it) for name, it in changed.items() if it > 0}
    options = [Option(size, f"size {name}", context) for name, size in sizes.items()]
    for place, number in passage.numbers:
        spoken: dict[str, Size] = {"worth": ("worth", number)} if verb in TRADES else {}
        if number <= LARGEST_COUNT:
            spoken = {"spoken": ("exactly", number), "more": ("exactly", had + number)}
            spoken |= {"fewer": ("exactly", had - number)} if had > number else {}
            spoken |= {"left": ("but" if verb == "SELL" else "until", number)} if verb in TRADES else {}
        link = _link(passage, at, place, state)
        options += [Option(size, f"size {name}", link) for name, size in spoken.items() if old or name != "more"]
    return options


def _count_of(wish: Wish, passage: Passage) -> int:
    view = passage.situation.view
    return view.holding(wish.company) if wish.size == "all" and view else wish.number


def limit_options(passage: Passage, verb: str, at: int, old: Wish | None) -> list[Option[int | None]]:
    """At what price at most, or at least?"""
    limit = old.limit if old else None
    state = f"{verb} old={bool(limit)}"
    options: list[Option[int | None]] = [Option(None)]
    if limit:
        options.append(Option(limit, "limit same", _context(passage, at, state)))
    for place, number in passage.numbers:
        if number > LARGEST_COUNT:
            link = _link(passage, at, place, state)
            options.append(Option(number, "limit at", link))
            options.append(Option(number - 1 if verb == "BUY" else number + 1, f"limit beyond {verb}", link))
    return options


def fallback_options(passage: Passage, first: int, second: int, gone: Wish | None) -> list[Option[bool]]:
    """Does a new trade run only if the one before it gets nothing? `gone` is the order that it replaces."""
    between, state = range(first + 1, second), f"follows waiting={first == UNNAMED} gone={gone and gone.is_fallback}"
    features = {state, *passage.bag("between", between), *passage.bag("after", passage.span(second, 1, MARKS[:2]))}
    features |= {f"pair:{passage.text(at)} {passage.text(at + 1)}" for at in between}
    return [Option(False), Option(True, "fallback", frozenset(features))]


def amount_options(passage: Passage, at: int) -> list[Option[bool]]:
    """Is this amount one of a bid?"""
    places = [place for place, number in passage.numbers if number > LARGEST_COUNT]
    order = f"amount {min(places.index(at), 3)} of {min(len(places), 4)}, companies={bool(passage.mentions)}"
    number, earlier = passage.words[at].number or 0, [passage.words[each].number or 0 for each in places if each < at]
    trend = "first" if not earlier else "again" if number in earlier else f"falls={number < earlier[-1]}"
    features = passage.around(at) | {order, trend, f"digits={len(str(number))}"}
    return [Option(False), Option(True, "bid", features | passage.all_tags)]


def rebid_options(passage: Passage, old: Bid, amounts: Sequence[int]) -> list[Option[Bid]]:
    """What becomes of a waiting bid? `amounts` are those that seem to be offers."""
    whole = Bid(tuple(amounts)) if amounts else old
    options = [Option(whole, "rebid whole", passage.whole | {f"{len(amounts)} given"})]
    for name, factor in (("half", 0.5), ("double", 2)):
        changed = Bid(tuple(int(each * factor) for each in old.amounts))
        options += [Option(changed, f"rebid {name}", passage.whole)] if passage.tagged(name) else []
    for at, number in passage.numbers:
        features = passage.around(at) | passage.all_tags
        for place, amount in enumerate(old.amounts if number >= 10 else ()):
            own = features | _crossed(f"place {place}", features) | {f"of {len(old.amounts)}"}
            for name, new in (("set", number), ("up", amount + number), ("down", amount - number)):
                changed = Bid((*old.amounts[:place], new, *old.amounts[place + 1 :]))
                options += [Option(changed, f"rebid {name}", own)] if new > 0 else []
    return options


def pick_options(passage: Passage) -> list[Option[int]]:
    """Which of three suggestions?"""
    options = [Option(number, f"pick {number}", passage.whole) for number in (1, 2, 3)]
    for at, word in enumerate(passage.words):
        for number, ordinal in enumerate(("first", "second", "third last"), 1):
            if word.number == number or (not word.tags.isdisjoint(ordinal.split()) and word.number is None):
                options.append(Option(number, "pick named", passage.around(at)))
    return options
