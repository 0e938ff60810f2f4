"""What providers' IMAP servers answer, given by a proxy before a real Dovecot."""

import re
from datetime import timedelta

import pytest

from pbem.store.health import health
from pbem.store.tables import Alert, Incoming
from pbem.transport.account import Misconfigured, Unavailable
from tests.support.imap_quirks import QuirkyImap
from tests.support.mails import SERVER

YAHOO = "{tag} NO [UNAVAILABLE] UID FETCH Server error while fetching messages"
BODY = r"FETCH \S+ \(BODY.PEEK\[\]"


@pytest.fixture
def imap(dovecot):
    with QuirkyImap(dovecot) as server:
        yield server


@pytest.fixture
def world(make_world, imap, tmp_path):
    """A game has begun, and the mailbox has been read once."""
    world = make_world(imap=imap.settings, data_dir=str(tmp_path / "pbem-data"))
    world.ann, world.bob = world.start()
    poll(world, minutes=1)
    return world


def poll(world, **later):
    world.clock.time += timedelta(**later)
    poller = world.server.poller
    poller.poll()
    world.server.work(poller.read_up_to)


def send(world, dovecot, player, text, folder="INBOX"):
    dovecot.append(player.draft(text, player.mails[0]), world.clock(), folder)


def bids(world):
    return [world.orders_of(player)[0] for player in (world.ann, world.bob)]


def problems(world):
    with world.server.database.reading() as session:
        return health(session, world.clock(), running=True, polls=True).problems


@pytest.mark.parametrize("answer", [YAHOO, "hang up", "{tag} OK done"], ids=["Yahoo", "hang up", "nothing"])
def test_a_mail_that_never_comes_holds_the_deadline_then_is_set_aside(world, imap, dovecot, answer, pbem):
    imap.on(r"FETCH (1|1[,:]\S+) ", answer)
    send(world, dovecot, world.ann, "bid 100")
    send(world, dovecot, world.bob, "bid 200")
    poll(world, hours=49)
    assert bids(world) == [None, "BID 200"] and world.table().step == "1-auction"
    assert "keeps a mail back" in problems(world)[0]
    poll(world, minutes=10)
    assert world.table().step == "1-auction"
    poll(world, minutes=20)
    assert world.table().step == "1-market" and "pbem mail retry 1" in world.rows(Alert)[0].text
    imap.quirks.clear()
    pbem("mail", "retry", 1)
    poll(world)
    assert [(row.state, row.sender) for row in world.rows(Incoming, Incoming.id == 1)] == [("done", world.ann.address)]


def test_a_spam_that_never_comes_stops_no_reading_and_its_deletion_ends_the_trouble(world, imap, dovecot):
    send(world, dovecot, world.bob, "status")
    poll(world)
    imap.on(r"FETCH 1 \(BODY.PEEK\[\]\)", YAHOO)
    dovecot.append(world.player("Eve").draft("Buy now"), world.clock(), "Spam")
    send(world, dovecot, world.ann, "bid 100")
    for _ in range(3):
        poll(world, minutes=20)
    assert bids(world) == ["BID 100", None] and world.server.poller.read_up_to == world.clock()
    assert any("set aside" in each for each in problems(world))
    dovecot.doveadm("expunge", "-u", SERVER, "mailbox", "Spam", "all")
    poll(world)
    assert not any("set aside" in each for each in problems(world))


def test_a_newest_mail_that_breaks_the_connection_keeps_no_later_mail_out(world, imap, dovecot):
    imap.on(r"FETCH 1 ", "hang up")
    send(world, dovecot, world.ann, "bid 100")
    poll(world)
    send(world, dovecot, world.bob, "bid 200")
    poll(world)
    assert bids(world) == [None, "BID 200"]


def test_while_no_mail_is_handed_over_none_is_set_aside_and_no_turn_is_lost(world, imap, dovecot):
    imap.on(BODY, YAHOO)
    send(world, dovecot, world.ann, "bid 300")
    send(world, dovecot, world.bob, "bid 200")
    for _ in range(5):
        poll(world, days=1)
    assert world.table().step == "1-auction"
    imap.quirks.clear()
    poll(world, minutes=5)
    assert world.table().board.cash == [3700, 3950]


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize("answer", ["* 1 FETCH (UID 1 BODY[] NIL)\r\n{tag} OK done", "{tag} OK done"])
def test_an_empty_fetch_loses_no_order(world, imap, dovecot, answer, times):
    imap.on(BODY, answer, times)
    send(world, dovecot, world.ann, "bid 100")
    for _ in range(times):
        poll(world)
    assert bids(world) == ["BID 100", None] and len(world.rows(Incoming)) == 1


def test_a_mail_without_the_servers_date_is_on_time_if_it_says_so(world, imap, dovecot):
    imap.on("INTERNALDATE", lambda answer: re.sub(rb'INTERNALDATE "[^"]*" |RFC822.SIZE \d+ ', b"", answer))
    world.clock.time += timedelta(hours=1)
    sent_at = world.clock()
    send(world, dovecot, world.ann, "bid 300")
    poll(world, days=3)
    assert world.rows(Incoming)[0].arrived_at == sent_at and world.table().board.cash[0] == 3700


def test_proton_bridges_refusal_to_search_an_empty_folder_is_no_trouble(make_world, imap, dovecot):
    imap.on(r"SEARCH UID", "{tag} NO no such message")
    world = make_world(imap=imap.settings)
    ann, _ = world.start()
    poll(world)
    send(world, dovecot, ann, "bid 100")
    poll(world)
    assert world.orders_of(ann)[0] == "BID 100"


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("LOGIN", "NO [ALERT] Too many simultaneous connections. (Failure)"),
        ("LOGIN", "BAD User is authenticated but not connected."),
        ("EXAMINE .INBOX", "BAD User is authenticated but not connected."),
        ("EXAMINE .INBOX", "NO [UNAVAILABLE] Backend is down"),
    ],
)
def test_a_passing_refusal_is_no_wrong_setting(world, imap, dovecot, command, answer):
    world.server.poller.close()
    imap.on(command, "{tag} " + answer, times=1)
    send(world, dovecot, world.ann, "bid 100")
    with pytest.raises(Unavailable) as raised:
        poll(world)
    assert not isinstance(raised.value, Misconfigured)
    poll(world)
    assert bids(world) == ["BID 100", None]


def test_deadlines_wait_for_a_junk_folder_that_will_not_open_while_the_inbox_is_read(world, imap, dovecot):
    imap.on("EXAMINE .Spam", "{tag} NO Sorry", times=1)
    send(world, dovecot, world.ann, "bid 300", "Spam")
    send(world, dovecot, world.bob, "bid 200")
    poll(world, days=3)
    assert bids(world) == [None, "BID 200"]
    poll(world)
    assert world.table().board.cash == [3700, 3950]


def test_netease_is_told_who_we_are_before_a_folder_is_opened(world, imap, dovecot):
    world.server.poller.close()
    imap.on("^ID ", lambda answer: imap.quirks.clear() or answer)
    imap.on("EXAMINE", "{tag} NO SELECT Unsafe Login. Please contact kefu@188.com for help")
    send(world, dovecot, world.ann, "bid 100")
    poll(world)
    assert bids(world) == ["BID 100", None]


@pytest.mark.parametrize("name", ["INBOX/QUARANTAINE", "Spamverdacht", "Indésirables"])
def test_a_junk_folder_without_a_flag_is_found_by_its_name(world, imap, dovecot, name):
    own_name = name.replace("/", ".")
    with dovecot.client() as client:
        client.create_folder(own_name)
    imap.on("LIST", lambda answer: re.sub(rb".*Junk.*\n", b"", answer).replace(b"INBOX.", b"INBOX/"))
    imap.alter_command = lambda line: line.replace(b"INBOX/", b"INBOX.")
    send(world, dovecot, world.ann, "bid 100", own_name)
    poll(world)
    assert bids(world) == ["BID 100", None]


@pytest.mark.parametrize("new_mails", [1, 2, 3])
def test_a_mailbox_that_went_back_under_the_same_uidvalidity_is_read_again(world, dovecot, new_mails):
    send(world, dovecot, world.ann, "bid 100")
    dovecot.keep_state()
    for bid in (110, 120):
        send(world, dovecot, world.ann, f"bid {bid}")
    poll(world)
    world.server.poller.close()
    dovecot.put_back_state()
    world.clock.time += timedelta(minutes=1)
    for number in range(new_mails):
        send(world, dovecot, world.ann, f"bid {200 + number}")
    poll(world)
    assert len(world.rows(Incoming)) == 3 + new_mails and bids(world)[0] == f"BID {199 + new_mails}"
    assert "went back" in world.rows(Alert)[0].text


def test_deleting_mail_that_was_read_causes_no_second_reading(world, imap, dovecot):
    for bid in (100, 110):
        send(world, dovecot, world.ann, f"bid {bid}")
        poll(world, minutes=1)
    dovecot.doveadm("expunge", "-u", SERVER, "mailbox", "INBOX", "uid", "2")
    poll(world)
    poll(world)
    assert len([each for each in imap.commands if re.search(BODY, each)]) == 2 and world.rows(Alert) == []
