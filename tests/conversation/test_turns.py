"""A turn is a draft: it can be amended, picked from the suggestions, or put in terms of the board."""

import pytest

WAITING = "SELL 2 RAIL; BUY 1 TECH MAX 2000; RAISE OIL"


def after_a_yes(player, typed):
    answer = player.replies(typed)
    return (player.replies("YES") if answer.kind == "confirm" else answer)["X-PBEM-Orders"]


def test_a_receipt_shows_what_the_turn_would_do_and_a_button_to_edit_it(trader):
    receipt = trader.replies("BUY 3 TECH\nRAISE OIL")
    assert "$900 left" in receipt.words and "would stop after 2 shares" in receipt.words
    assert "cards for STEEL, TECH, and RAIL would be lost" in receipt.words
    assert receipt.examples == ["BUY 3 TECH\nRAISE OIL"]


@pytest.mark.parametrize(
    ("typed", "turn"),
    [
        ("also raise rail", f"{WAITING}; RAISE RAIL"),
        ("buy 1 food", f"{WAITING}; BUY 1 FOOD"),
        ("sell one more rail", WAITING.replace("2 RAIL", "3 RAIL")),
        ("same but no rail", "BUY 1 TECH MAX 2000; RAISE OIL"),
        ("no limit", WAITING.replace(" MAX 2000", "")),
        ("make it 2200", WAITING.replace("2000", "2200")),
        ("pass", "PASS"),
        ("only sell 1", WAITING.replace("2 RAIL", "1 RAIL")),
        ("make the tech 2", WAITING.replace("1 TECH", "2 TECH")),
        ("drop the card", "SELL 2 RAIL; BUY 1 TECH MAX 2000"),
        ("pas de carte", "SELL 2 RAIL; BUY 1 TECH MAX 2000"),
        ("cards only", "RAISE OIL"),
        ("flip the card", WAITING.replace("RAISE", "LOWER")),
        ("Start over. Buy 2 food.", "BUY 2 FOOD"),
        ("On reflection, leave the tech out of it", "SELL 2 RAIL; RAISE OIL"),
        ("Enlève la vente de rail stp", "BUY 1 TECH MAX 2000; RAISE OIL"),
    ],
)
def test_words_amend_a_turn_and_drop_nothing_unasked(trader, typed, turn):
    trader.replies(WAITING)
    proposal = trader.replies(typed)
    assert (proposal.kind, proposal["X-PBEM-Orders"], proposal["X-PBEM-Offer"]) == ("confirm", WAITING, turn)
    assert trader.replies("yes")["X-PBEM-Orders"] == turn


def test_a_limit_can_be_added(trader):
    trader.replies("BUY 2 FOOD; RAISE OIL")
    assert after_a_yes(trader, "add a limit of 1600") == "BUY 2 FOOD MAX 1600; RAISE OIL"


def test_short_forms_in_capitals_replace_the_turn(trader):
    trader.replies(WAITING)
    assert trader.replies("BUY 1 FOOD")["X-PBEM-Orders"] == "BUY 1 FOOD"
    assert trader.replies("ACHETER 1 ACIER\nMerci")["X-PBEM-Orders"] == "BUY 1 STEEL"


@pytest.mark.parametrize(("typed", "turn"), [("make it 1", "BUY 1 FOOD"), ("sorry, I meant steel", "BUY 2 STEEL")])
@pytest.mark.parametrize("first", ["BUY 2 FOOD", "byu 2 food", "TRY\nBUY 2 FOOD"])
def test_a_turn_that_stands_or_was_only_proposed_can_be_changed(trader, first, typed, turn):
    trader.replies(first)
    assert after_a_yes(trader, typed) == turn


def test_also_after_a_refused_mail_keeps_what_was_understood_of_it(trader):
    assert trader.replies("BUY 2 FOOD\nBUY 2 GOLD").kind == "error"
    assert trader.replies("also raise oil")["X-PBEM-Offer"] == "BUY 2 FOOD; RAISE OIL"


def test_where_two_orders_could_be_meant_the_player_is_asked_which(trader):
    trader.replies("SELL 2 RAIL; BUY 2 FOOD")
    question = trader.replies("make it 3")
    assert question["X-PBEM-Offer"] is None
    assert question.examples == ["SELL 3 RAIL\nBUY 2 FOOD", "SELL 2 RAIL\nBUY 3 FOOD"]


def test_a_bid_is_amended_and_orders_sent_ahead_can_go(world):
    ann, _ = world.start()
    ann.replies("BID 300 200; BUY 1 OIL")
    assert after_a_yes(ann, "make it 250") == "BID 250 200"
    after_a_yes(ann, "no oil")
    assert world.orders_of(ann) == ("BID 250 200", None)


def test_a_bid_is_changed_place_by_place(world):
    ann, _ = world.start()
    ann.replies("BID 700 350 50")
    assert after_a_yes(ann, "Actually that's a bit steep. Make it 600 for first and 300 for second.") == "BID 600 300"


@pytest.mark.parametrize("pace", ["turn", "together"])
def test_a_player_is_told_once_that_their_turn_ran_without_a_proposed_change(world, pace):
    ann, bob, cy = world.start("Ann Bob Cy", pace=pace)
    for player, bid in ((ann, 200), (bob, 300), (cy, 100)):
        player.replies(f"BID {bid}")
    ann.replies("BUY 2 OIL")
    assert "may run at any time" in ann.replies("make it 1").words
    bob.replies("PASS")
    if pace == "together":
        cy.replies("PASS")
    assert "still open" not in ann.replies("STATUS").words
    world.play([ann, bob, cy], until="3-auction")
    assert sum("so those did not run" in mail.words for mail in ann.mails) == 1
    assert not any("so those did not run" in mail.words for mail in bob.mails)


def test_an_order_that_would_fail_as_written_is_put_right_first(trader):
    assert trader.replies("buy 3 tech, sell my oil")["X-PBEM-Offer"] == "SELL ALL OIL; BUY 3 TECH"
    assert "would do nothing" in trader.replies("sell 2 food").words and trader.last["X-PBEM-Orders"] is None


@pytest.mark.parametrize(("typed", "number"), [("2", 2), ("the second one", 2), ("la première", 1), ("Option 3!", 3)])
def test_a_suggestion_is_picked_as_that_very_mail_showed_it(trader, typed, number):
    report = trader.last
    trader.replies("STATUS CASH")
    assert trader.replies(typed, report)["X-PBEM-Orders"] == report.examples[number - 1].replace("\n", "; ")


def test_a_suggestion_takes_the_place_of_waiting_orders_only_at_a_yes(trader):
    report = trader.last
    trader.replies("RAISE OIL")
    answer = trader.replies("2", report)
    assert (answer["X-PBEM-Orders"], answer["X-PBEM-Offer"]) == ("RAISE OIL", report.examples[1].replace("\n", "; "))


def test_no_cards_is_a_mere_remark_where_nothing_waits(trader):
    assert trader.replies("Buy 2 food, no cards")["X-PBEM-Orders"] == "BUY 2 FOOD"


def test_what_is_to_be_kept_is_never_sold(trader):
    answer = trader.replies("Sell everything but keep my oil")
    assert (answer["X-PBEM-Orders"], answer["X-PBEM-Offer"]) == (None, "SELL ALL STEEL; SELL ALL RAIL")


@pytest.mark.parametrize(
    "typed", ["Sell my steel and get enough food to overtake Chloé", "Dump a rail, and buy whatever the bots fancy"]
)
def test_a_part_of_a_turn_is_not_offered(trader, typed):
    offer = trader.replies(typed)["X-PBEM-Offer"]
    assert offer is None or "BUY" in offer


def test_a_suggestion_can_be_named_and_changed(world, trader):
    report = trader.last
    orders = report.examples[1].split("\n")
    company = orders[0].split()[2]
    offer = trader.replies(f"option 2, but no {company.lower()}")["X-PBEM-Offer"]
    assert offer.split("; ") == [each for each in orders if company not in each]
    dev, _ = world.start("Dev Emi", game="other")
    bold = dev.last.examples[1]
    assert "Bold" in dev.last.words and dev.replies("the bold one")["X-PBEM-Orders"] == bold


def test_what_was_not_suggested_is_not_picked_or_offered_as_talk(trader):
    answer = trader.replies("the bold one")
    assert "no such suggestion" in answer.words and not any("SAY" in each for each in answer.examples)


@pytest.mark.parametrize(
    ("typed", "turn"),
    [
        ("sell everything", "SELL ALL STEEL; SELL ALL OIL; SELL ALL RAIL"),
        ("sell half my rail", "SELL 2 RAIL"),
        ("keep the oil, sell the rest", "SELL ALL STEEL; SELL ALL RAIL"),
        ("sell all but one of my oil", "SELL 3 OIL"),
        ("as many food as I can afford", "BUY 2 FOOD"),
        ("spend it all on oil", "BUY 2 OIL"),
        ("spend 3,500 on steel", "BUY 2 STEEL"),
        ("top me up to three steel", "BUY 2 STEEL"),
        ("play all my cards", "RAISE STEEL; RAISE OIL; LOWER TECH; RAISE RAIL"),
        ("Buy 2 rail, sorry, I mean 2 food", "BUY 2 FOOD"),
        ("buy 1 oil if it's still 2000", "BUY 1 OIL MAX 2000"),
        ("grab me a tech while it's no dearer than 1800, otherwise 1 rail", "BUY 1 TECH MAX 1800 ELSE BUY 1 RAIL"),
    ],
)
def test_orders_may_speak_of_the_board(trader, typed, turn):
    assert after_a_yes(trader, typed) == turn


@pytest.mark.parametrize("typed", ["keep my oil", "I hope Bob sells 2 oil", "don't sell my oil", "sell half my steel"])
def test_nothing_is_offered_rather_than_the_opposite(trader, typed):
    answer = trader.replies(typed)
    assert answer["X-PBEM-Orders"] is None and "SELL" not in (answer["X-PBEM-Offer"] or "")


def test_the_same_bid_as_last_year(world):
    ann, _ = players = world.start()
    ann.replies("BID 170 90")
    world.play(players, until="2-auction")
    assert ann.replies("same bid as last year")["X-PBEM-Orders"] == "BID 170 90"


@pytest.mark.parametrize(
    ("waiting", "typed", "turn"),
    [
        ("BUY 2 STEEL; RAISE STEEL", "tech instead of the steel", "BUY 2 TECH; RAISE STEEL"),
        ("BUY 1 STEEL; RAISE OIL", "remplacez le pétrole par le rail", "BUY 1 STEEL; RAISE RAIL"),
        ("BUY 1 STEEL", "better make that a couple", "BUY 2 STEEL"),
        ("BUY 1 TECH MAX 1800", "if that fails, get me a food", "BUY 1 TECH MAX 1800 ELSE BUY 1 FOOD"),
        ("PASS", "play all my cards down", "LOWER STEEL; LOWER OIL; LOWER TECH; LOWER RAIL"),
        ("PASS", "lower Bob's company", "LOWER TECH"),
    ],
)
def test_a_company_can_be_swapped_or_described_and_a_second_choice_added(trader, waiting, typed, turn):
    trader.replies(waiting)
    assert trader.replies(typed)["X-PBEM-Offer"] == turn


def test_a_trial_does_not_leak_into_orders_for_another_company(trader):
    assert trader.replies("How much would three oil set me back?").kind == "trial"
    offer = trader.replies("Steel looks juicy, so I'll grab a couple of steel")["X-PBEM-Offer"]
    assert offer == "BUY 2 STEEL"


def test_no_limit_below_every_price_is_guessed(trader):
    trader.replies("BUY 2 OIL MAX 2000")
    assert trader.replies("Bump my limit two hundred.")["X-PBEM-Offer"] != "BUY 2 OIL MAX 200"


def test_a_guess_that_the_seat_cannot_play_is_shown_as_a_guess(trader):
    answer = trader.replies("gimme a food and bump its divi")
    assert answer["X-PBEM-Offer"] is None and "had to guess" in answer.words and "no card" in answer.words


def test_a_bid_is_picked_by_its_purpose_among_other_words(ann):
    bold = ann.last.buttons[1][2].partition("\r\n")[0]
    assert ann.replies("go on then, the bold option for me this year")["X-PBEM-Offer"] == bold


def test_a_part_of_a_proposal_said_again_does_not_drop_the_rest(trader):
    trader.replies("buy 1 steal and raise oil")
    answer = trader.replies("Raise oil please")
    assert (answer["X-PBEM-Orders"], answer["X-PBEM-Offer"]) == (None, "BUY 1 STEEL; RAISE OIL")
