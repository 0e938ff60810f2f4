"""Any orders, typed in any accepted style, in any mail program's reply to any of our real mails."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pbem.engine.orders import Bid, Buy, Influence, Pass, Sell
from pbem.reading.mail import open_mail, read_commands
from tests.support.clients import CLIENTS
from tests.support.samples import samples

SIGNED = {"outlook mobile", "iphone", "thunderbird, below", "proton", "samsung", "with a disclaimer"}
COMPANIES = {"STEEL": "acier", "OIL": "pétrole", "TECH": "tech", "RAIL": "rail", "FOOD": "alimentation"}
company, price = st.sampled_from(sorted(COMPANIES)), st.integers(50, 4000)
market_order = st.one_of(
    st.builds(Buy, st.integers(1, 10), company, st.none() | price),
    st.builds(Sell, st.none() | st.integers(1, 10), company, st.none() | price),
    st.builds(Influence, company, st.sampled_from([1, -1])),
    st.just(Pass()),
)
bids = st.lists(st.builds(Bid, st.lists(price, min_size=1, max_size=3).map(tuple)), max_size=1)


def our_mails():
    return [mail for language in ("en", "fr") for mail in samples(language).values()]


@st.composite
def typed(draw, order):
    def one(*options):
        return draw(st.sampled_from(options))

    def money(amount):
        return one("{}", "${}", "{}$", "{} $").format(f"{amount:,}".replace(",", one("", ",", ".", " ", "\xa0")))

    if isinstance(order, Pass):
        return one("pass", "passer", "passe")
    if isinstance(order, Bid):
        return one("bid ", "enchère ", "mise ", "enchere ") + one(" ", ", ").join(map(money, order.amounts))
    name = one(order.company, COMPANIES[order.company])
    if isinstance(order, Influence):
        return f"{one('raise', 'monter') if order.move > 0 else one('lower', 'baisser')} {name}"
    verb, guard = (
        (one("buy", "acheter", "achat"), "max") if isinstance(order, Buy) else (one("sell", "vendre", "vente"), "min")
    )
    count = (
        one("all", "tout")
        if order.count is None
        else one(str(order.count), {2: "two", 3: "trois"}.get(order.count, str(order.count)))
    )
    shapes = [
        "{c} {n}",
        "{c} actions {n}" if count == "trois" else "{c} shares of {n}",
        *(["{n} {c}", "{c} x {n}"] if order.count else []),
        *(["{n}"] * (order.count == 1)),
    ]
    return f"{verb} {one(*shapes).format(c=count, n=name)}" + (f" {guard} {money(order.limit)}" if order.limit else "")


def subject(order):
    """A second order about the same thing may be a correction, and is asked about."""
    return getattr(order, "company", None)


@st.composite
def written(draw):
    orders = draw(bids) + draw(st.lists(market_order, min_size=1, max_size=4, unique_by=subject))
    texts = [draw(st.sampled_from([str.lower, str.upper, str.title]))(draw(typed(order))) for order in orders]
    dress = draw(st.sampled_from(["{}", "- {}", "* {}.", "1. {}", "*{}*", "{}, please", "  {} merci", "{}\u200b"]))
    joint = draw(st.sampled_from(["\n", "\n\n", "\n----\n", "; ", ", ", " and ", " et "]))
    text = joint.join(map(dress.format, texts)) if "\n" in joint else dress.format(joint.join(texts))
    return orders, draw(st.sampled_from(["{}", "Hi all,\n\n{}\n\nGood luck to Bob!"])).format(text)


@pytest.mark.slow
@settings(max_examples=300, phases=[Phase.generate])
@given(written(), st.sampled_from(sorted(CLIENTS)), st.integers(0, 999))
def test_orders_read_back_the_same(orders_and_text, client, number):
    orders, text = orders_and_text
    mails = [mail for mail in our_mails() if mail.kind != "alert"]  # which takes no orders
    script = read_commands(open_mail(CLIENTS[client](text, mails[number % len(mails)]))).script
    if client == "with a disclaimer":  # its signature speaks of buying steel, so it is asked about once
        assert script.corrected() == orders
    else:
        assert (script.commands, script.problems) == (orders, [])


@pytest.mark.parametrize("client", CLIENTS)
def test_a_reply_with_nothing_written_yields_nothing(client):
    for mail in our_mails():
        reply = open_mail(CLIENTS[client]("", mail))
        script = read_commands(reply).script
        assert script.commands == [] and (script.entries == [] or client in SIGNED), mail
        assert reply.body.text == "" or client in SIGNED or mail.kind == "alert", mail  # which has no marker
