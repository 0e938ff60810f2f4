from tests.support.clients import CLIENTS


def test_talk_goes_with_the_next_report_or_else_within_the_hour(world):
    ann, bob, cy = world.start("Ann Bob Cy")
    ann.replies("SAY Good luck\nto you all\nbid 100")
    assert world.orders_of(ann) == ("BID 100", None)
    assert [mail.to for mail in world.wait(hours=1)] == [bob.address, cy.address]
    assert "Ann says: “Good luck to you all”" in bob.last.words and "BID 100”" not in bob.last.words
    bob.replies("pass")
    cy.replies("pass\nDIRE Bonne chance")
    assert ann.last.kind == "report" and "Cy says: “Bonne chance”" in ann.last.words
    assert world.wait(hours=1) == []


def test_tell_reaches_one_player(world):
    ann, bob, cy = world.start([world.player("Ann"), world.player("Bob Lee", "b@example.com"), world.player("Cy")])
    assert "They are Ann, Bob Lee, Cy" in ann.replies("TELL Dan hello").words
    ann.replies("tell bob: leave OIL to me")
    world.wait(hours=1)
    assert "Ann, to you alone: “leave OIL to me”" in bob.last.words
    assert len(cy.mails) == 1 and "leave OIL" not in cy.replies("history").words


def test_talk_is_no_order_when_sent_or_when_quoted_back(world):
    ann, bob = world.start()
    ann.replies("SAY bid 900")
    world.wait(hours=1)
    notice, before = bob.last, world.standing()
    for client in CLIENTS.values():
        world.deliver(client("", notice).replace(b"ann@example.com", bob.address.encode(), 1))
    assert world.standing() == before and world.orders_of(ann) == (None, None)


def test_an_order_that_a_wrap_may_have_made_is_neither_run_nor_published(world):
    ann, bob = world.start()
    assert (
        ann.replies("SAY It has been a long year, and if I were in your shoes I would never\nbid 900").kind == "confirm"
    )
    assert world.wait(hours=1) == []
    ann.replies("yes")
    world.wait(hours=1)
    assert world.orders_of(ann) == ("BID 900", None) and "900" not in bob.last.words


def test_nothing_is_published_from_a_mail_with_an_error(world):
    ann, _ = world.start()
    assert ann.replies("say hello\n\nbid 9000").kind == "error"
    assert world.wait(hours=1) == []


def test_reports_mine_come_only_to_act_on_with_all_that_happened(world):
    ann, bob, cy = world.start("Ann Bob Cy")
    cy.replies("reports mine\npass")
    ann.replies("bid 300")
    bob.replies("bid 200")
    ann.replies("buy 1 oil")
    assert cy.last.kind == "receipt"
    bob.replies("buy 1 rail")
    assert all(news in cy.last.words for news in ("auction is settled", "Ann bought 1 OIL", "Bob bought 1 RAIL"))


def test_players_never_see_each_others_addresses(world):
    players = world.start("Ann Bob Cy")
    players[0].replies("say hello")
    world.play(players)
    for mail in world.sent:
        whole = f"{mail.text} {mail.html} {mail.message.items()}"
        assert [each.address for each in players if each.address in whole] == [mail.to]
