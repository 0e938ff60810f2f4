"""The review in the last mail."""

from pbem.engine.record import replay
from pbem.engine.rules import Rules
from pbem.review import Review
from tests.reports.letters import rows_under


def test_the_last_mail_sets_a_players_money_beside_the_winners_and_names_the_costliest_decision(world):
    players = ann, bob = world.start(rules=Rules(years=1))
    ann.replies("bid 3950")
    world.play(players)
    (worst, *_), cash = Review(replay(world.table().record)).finish().costliest(0), world.table().board.cash
    rows = rows_under(ann.last, "THE REVIEW")
    assert rows[1] == ["You", "Bob"] and rows[-2:] == [
        ["Auctions", "−$3,950", "−$50"],
        ["Cash", "$50", f"${cash[1]:,}"],
    ]
    told = f"Year 1, turn order: “Bid $3,950”. The hard bot would have chosen “Bid ${worst.better[0].amounts[0]:,}”"
    assert f"{told}, worth about ${worst.gain:,} more." in ann.last.words
    assert rows_under(bob.last, "THE REVIEW")[1] == ["You", "Ann"] and "$3,950”" not in bob.last.words
    page = next(part for part in bob.last.message.iter_attachments() if part.get_filename() == "friday.html")
    assert "“Bid $3,950”" in page.get_content() and "mailto:" not in page.get_content()
