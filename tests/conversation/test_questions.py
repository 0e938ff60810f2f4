"""A question gets its answer first, and talk is offered to the table."""

import pytest

from pbem.engine.rules import Rules
from pbem.reading.language.guesses.weights import table

TOPICS = [kind.removeprefix("kind ") for kind in table() if kind.startswith(("kind STATUS ", "kind RULES "))]


def opening(mail):
    return " ".join(mail.words.split()[8:60])


@pytest.mark.parametrize(
    ("waiting", "asked", "answer"),
    [
        (None, "how much money do I have?", "You have $4,700"),
        (None, "What does tech cost now?", "TECH costs $1,800"),
        (None, "How much cash has Bob got?", "Bob has $10,380"),
        (None, "Quelles sont mes cartes ?", "STEEL, OIL, TECH, RAIL"),
        (None, "when is the deadline", "Thursday 5 March"),
        (None, "what did Bob do last year?", "bought 3 TECH"),
        (None, "can i afford 3 tech", "would cost $6,000"),
        (None, "What if I sold 2 oil?", "would bring $3,400 ($1,800 + $1,600)"),
        ("BUY 2 STEEL", "how much is that going to cost me?", "would cost $3,400"),
        (None, "what happens if two people bid the same?", "sealed offer"),
        (None, "Are you a real person?", "A program is answering"),
    ],
)
def test_a_question_is_answered_first_and_changes_nothing(world, trader, waiting, asked, answer):
    if waiting:
        trader.replies(waiting)
    mail = trader.replies(asked)
    assert mail.kind not in ("error", "help") and answer in opening(mail)
    world.miss_deadline()
    assert world.table().record.as_json()["steps"][-1]["orders"][0] == ([waiting] if waiting else [])


def test_a_word_that_sounds_like_a_company_is_none_in_a_question(trader):
    assert opening(trader.replies("am I still president of oil?")).startswith("The president of OIL is Ann. Year")


def test_a_question_on_the_cost_is_about_the_proposal_that_it_answers(trader):
    trader.replies("BUY 2 STEEL")
    trader.replies("make it 1")
    assert "would cost $1,600" in opening(trader.replies("how much is that going to cost me?"))
    assert trader.replies("yes")["X-PBEM-Orders"] == "BUY 1 STEEL"


def test_a_question_that_is_answered_is_not_also_said_to_be_unread(trader):
    answer = trader.replies("Buy 1 food. What are the cards for?")
    assert "A card moves" in answer.words and "not understood" not in answer.words


def test_the_rules_are_those_of_this_game(world):
    ann, _ = world.start(rules=Rules(years=3))
    assert "after 3 years" in opening(ann.replies("How do you win?"))


def test_a_failed_order_is_explained(world):
    ann, bob = world.start(pace="together")
    for player, text in ((ann, "BID 100"), (bob, "PASS"), (ann, "BUY 9 OIL"), (bob, "PASS")):
        player.replies(text)
    assert "“BUY 9 OIL”" in opening(ann.replies("why didn't my order go through?"))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_no_question_reveals_a_secret(make_world, language):
    """Two games differ only in what Bob keeps secret, so Ann's answers must be the same in both."""
    answers = []
    for secret in ("BID 777; BUY 1 OIL MAX 1234", "BID 888; BUY 2 FOOD"):
        world = make_world(language=language)
        ann, bob, _ = world.start("Ann Bob Cy")
        bob.replies(secret)
        questions = [*TOPICS, *(f"{topic} Bob" for topic in TOPICS if "STATUS" in topic), "What has Bob sent?"]
        mails = [ann.replies(question) for question in questions]
        answers.append([mail.words.replace(mail.token, "") for mail in mails])
        assert {mail.kind for mail in mails} == {"status", "rules"}
    assert answers[0] == answers[1]
    hand = ", ".join(world.table().position.state.hands[1])
    assert language != "en" or hand not in opening(ann.replies("Which cards does Bob have?"))


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("Good luck everyone!", "SAY Good luck everyone!"), ("Dis à Bob que je l'aurai", "TELL Bob: je l'aurai")],
)
def test_talk_is_offered_to_the_table_or_to_one_player(world, ann, typed, offer):
    answer = ann.replies(typed)
    assert answer.kind != "error" and answer["X-PBEM-Offer"] == offer
    ann.replies("yes")
    world.wait(hours=1)
    assert offer[-10:] in world.player("Bob").last.words


def test_good_wishes_beside_an_order_do_not_hold_it_up_or_vanish(world):
    ann, _ = world.start()
    receipt = ann.replies("BID 100\nGood luck everyone!")
    assert receipt["X-PBEM-Orders"] == "BID 100" and "SAY Good luck everyone!" in receipt.examples


def test_a_word_after_the_game_is_no_error(world):
    players = world.start(rules=Rules(years=1))
    world.play(players)
    assert players[0].replies("gg everyone").kind == "receipt"


def test_a_lobby_is_set_up_in_a_sentence(world):
    ann, bob = world.player("Ann"), world.player("Bob")
    ann.writes("Start a game called sunday with bob@example.com and chloe@example.com, plus one bot, one move a day")
    ann.replies("yes")
    game = world.table("sunday").game
    assert (game.bots, game.deadline_seconds) == (1, 86400)
    answer = bob.replies("sure why not. how long does this take?")
    assert "11 short replies" in opening(answer) and len(world.table("sunday").players) == 2
    for typed in ("one more bot", "everyone's in, let's go"):
        assert ann.replies(typed).kind == "confirm"
        ann.replies("yes")
    assert len(world.table("sunday").players) == 4 and ann.last.step == "1-auction"


def test_an_invitation_that_comes_again_says_why(world):
    ann = world.player("Ann")
    ann.writes("NEW sunday\nINVITE bob@example.com")
    ann.replies("yes")
    assert "no plain “YES”" in world.player("Bob").replies("Hmm, I will have to ask my wife").words


def test_a_rematch_can_leave_someone_out(world):
    ann, bob, eve = players = world.start("Ann Bob Eve", rules=Rules(years=1))
    world.play(players)
    assert ann.replies("rematch, but without Eve")["X-PBEM-Offer"] == "REMATCH; UNINVITE Eve"
    ann.replies("yes")
    assert (bob.last.game, eve.last.game) == ("friday-2", "friday")


def test_chat_in_reply_to_a_proposal_repeats_the_proposal(trader):
    trader.replies("buy 2 steal")
    answer = trader.replies("Good luck everyone!")
    assert (answer.kind, answer["X-PBEM-Offer"]) == ("confirm", "BUY 2 STEEL")
    assert "YES\nSAY Good luck everyone!" in answer.examples


def test_a_game_is_set_up_in_several_loose_sentences(world):
    ann = world.player("Ann")
    ann.writes(
        "Hi there! I'd love to set up a game of Dividends with my friend Chloé (chloe@example.com) and one computer "
        "player. Can we call it sunday?"
    )
    ann.replies("yes")
    table = world.table("sunday")
    assert table.game.bots == 1 and table.is_invited("chloe@example.com")
    for typed in ("Make the bot an easy one", "Could we make it a shorter game, say four years?"):
        ann.replies(typed)
        ann.replies("Perfect, thanks")
    assert (world.table("sunday").game.bot_level, world.table("sunday").rules.years) == ("easy", 4)


def test_a_guest_accepts_and_asks_for_french_in_one_mail(world):
    ann = world.player("Ann")
    ann.writes("Start a game called sunday with bob@example.com and one bot please")
    ann.replies("yes")
    answer = world.player("Bob").replies("Oui, je veux bien jouer ! En français s'il vous plaît.")
    assert answer["Content-Language"] == "fr" and len(world.table("sunday").players) == 2


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("Can we play again?", "REMATCH"), ("I'd like a rematch, with an easier bot please", "REMATCH; BOTS EASY")],
)
def test_a_rematch_is_asked_for_in_everyday_words(world, typed, offer):
    players = world.start(rules=Rules(years=1), bots=1)
    world.play(players)
    assert players[0].replies(typed)["X-PBEM-Offer"] == offer


def test_a_holiday_is_ended_in_words(ann):
    assert "You are on a break" in ann.replies("I'm away until the 12th").words
    answer = ann.replies("I'm home again, so you can end my holiday")
    assert answer["X-PBEM-Offer"] == "AWAY OFF" and "your holiday ends" in answer.words


def test_a_price_comes_with_the_totals(trader):
    assert "2 shares cost $4,200. 3 shares cost $6,600. Your 4 shares would bring $6,000" in opening(
        trader.replies("STATUS PRICE OIL")
    )
