from email.utils import getaddresses
from smtplib import quoteaddr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.reading.message.addresses import addresses_in, clean_address, same_mailbox


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("Marie&Paul@orange.fr", "marie&paul@orange.fr"),
        ("o'brien+games@example.ie", "o'brien+games@example.ie"),
        ("jo@Bücher.example", "jo@xn--bcher-kva.example"),
        ("jo@bu\u0308cher.example", "jo@xn--bcher-kva.example"),
        ("jo@straße.de", "jo@xn--strae-oqa.de"),
        ("ivan@пример.рф", "ivan@xn--e1afmkfd.xn--p1ai"),
        ("raj@उदाहरण.भारत", "raj@xn--p1b6ci4b4b3a.xn--h2brj9c"),
        ("ann@localhost", "ann@localhost"),
    ],
)
@pytest.mark.parametrize(
    "dress", ["{}", "Jo <{}>", "ask {}.", "*{}*", "'{}'", "«\xa0{}\xa0»", "({}), please", "mailto:{}"]
)
def test_an_address_is_taken_whole(typed, address, dress):
    assert clean_address(typed) == address
    assert addresses_in(dress.format(typed)) == [address]


@pytest.mark.parametrize(
    "typed",
    [
        *(f"marie{joint}paul@orange.fr" for joint in "/|!?*{`\\’é@\u200b\x00"),
        *(f"paul@orange{joint}.fr" for joint in "_/&☃\u200d"),
        *("paul@orange.fr_x", "paul@orange..fr", "paul@gmail,com", "paul@gmail. com", "paul@-é.fr", "paul@[127.0.0.1]"),
        *(
            "-paul@orange.fr",
            "*paul@orange.fr",
            '"marie paul"@orange.fr',
            "=?utf-8?q?a?=@orange.fr",
            "paul@",
            "@orange.fr",
        ),
        *("p" * 65 + "@orange.fr", "paul@" + "o" * 64 + ".fr", "paul@" + ("o" * 60 + ".") * 5 + "fr"),
    ],
)
def test_what_cannot_be_taken_whole_is_refused(typed):
    assert clean_address(typed) is None
    assert addresses_in(f"invite {typed} please") == []


def test_a_list_keeps_all_its_members_or_none():
    assert addresses_in("a@x.fr,b@y.fr; A@X.fr c@z") == ["a@x.fr", "b@y.fr", "c@z"]
    assert addresses_in("a@x.fr, b@-é.fr") == []


@given(st.text("ab1._+'%=&#$~^-?\"\\<,\r\n é", max_size=5), st.text("ab.-é。＠＜＞\u2028\r\n ", max_size=5))
def test_what_passes_is_one_address_in_a_header_and_in_smtp(local, domain):
    address = clean_address(f"a{local}@b{domain}")
    if address is not None:
        assert address.isascii() and address.isprintable() and clean_address(address) == address
        assert getaddresses([address]) == [("", address)] and quoteaddr(address) == f"<{address}>"


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Ann@Example.com", "ann+games@example.com", True),
        ("ann.lee@gmail.com", "AnnLee+x@googlemail.com", True),
        ("jo@bücher.example", "jo@xn--bcher-kva.example", True),
        ("ann.lee@example.com", "annlee@example.com", False),
        ("ann@gmail.com", "ann@gmail.com.example", False),
        ("ann+bob@example.com", "bob@example.com", False),
    ],
)
def test_other_spellings_of_one_address(a, b, same):
    assert same_mailbox(a, b) is same_mailbox(b, a) is same
