"""Nobody can use up the provider's daily cap for everyone else."""

from datetime import timedelta

import pytest

from pbem.store.tables import Outgoing


@pytest.fixture
def world(make_world, relay):
    return make_world(smtp=relay.settings | {"per_day": 40})


def latest(relay, player):
    return next(mail for mail in reversed(relay.received) if mail.to == player.address)


def flood(world, drafts):
    for draft in drafts:
        world.clock.time += timedelta(minutes=1)
        world.deliver(draft())


def gets_a_receipt_at_once(relay, player):
    player.writes("bid 100", latest(relay, player))
    return (relay.received[-1].to, relay.received[-1].kind) == (player.address, "receipt")


@pytest.mark.slow
@pytest.mark.parametrize("text", ["status", "help", "bid 60", "bid 99999"])
def test_one_players_flood_delays_no_other_and_leaves_a_short_queue(world, relay, text):
    ann, _ = world.start()
    cy, _ = world.start("Cy Dev", game="sunday")
    prompt = latest(relay, ann)
    flood(world, [lambda: ann.draft(text, prompt)] * 50)
    assert gets_a_receipt_at_once(relay, cy) and sum(mail.to == ann.address for mail in relay.received) <= 20
    cy.writes("status", latest(relay, cy))
    assert relay.received[-1].kind == "status" and len(world.rows(Outgoing, Outgoing.state == "queued")) <= 12


def test_a_players_receipt_goes_ahead_of_what_they_merely_asked_for(world, relay):
    ann, _ = world.start()
    flood(world, [lambda: ann.draft("status", latest(relay, ann))] * 30)
    assert gets_a_receipt_at_once(relay, ann)


@pytest.mark.parametrize("text", ["help", "join"])
def test_all_strangers_have_one_share(world, relay, text):
    ann, _ = world.start()
    flood(world, [lambda n=n: world.player(f"Stranger{n}").draft(text) for n in range(45)])
    assert 10 < len(relay.received) < 20 and gets_a_receipt_at_once(relay, ann)


def test_a_player_cannot_keep_their_own_prompt_from_leaving(world, relay):
    ann, bob = world.start()
    flood(world, [lambda: ann.draft("bid 60", latest(relay, ann))] * 30)
    bob.writes("pass", latest(relay, bob))
    assert (latest(relay, ann).step, latest(relay, ann).awaiting) == ("1-market", True)


def test_mail_forged_in_a_players_name_does_not_use_up_their_share(world, relay):
    ann, _ = world.start()
    prompt = latest(relay, ann)
    flood(world, [lambda: ann.draft("bid 900")] * 70)
    ann.writes("bid 100", prompt)
    assert relay.received[-1].kind == "receipt"


@pytest.mark.parametrize(("talk", "reports"), [("", 1), ("say hello", 2)])
def test_unsent_reports_to_one_reader_become_one_unless_talk_would_be_lost(make_world, talk, reports):
    world = make_world()
    *movers, reader = players = world.start("Ann Bob Cy Dev")
    reader.replies("reports all")
    for player, bid in zip(players, (90, 80, 70, 60), strict=True):
        player.replies(f"bid {bid}")
    before = len(reader.mails)
    with world.relay_down():
        for player, text in zip(movers, (f"buy 1 oil\n{talk}", "buy 2 oil", "buy 1 steel"), strict=True):
            player.replies(text)
    world.run()
    told = " ".join(mail.words for mail in reader.mails[before:])
    assert len(reader.mails) - before == reports and reader.last.awaiting and ("hello" in told) == bool(talk)
    assert [told.count(each) for each in ("Ann bought 1 OIL", "Bob bought 2 OIL", "Cy bought 1 STEEL")] == [1, 1, 1]
