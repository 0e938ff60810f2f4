"""Every way of typing. The expected readings are model-labelled."""

import pytest

from pbem.reading.commands import Ambiguous, NotAllowed, Unreadable
from pbem.reading.mail import open_mail, read_commands
from tests.support.clients import mail_of


def read(text):
    return read_commands(open_mail(mail_of(text))).script


def listed(commands):
    return "; ".join(map(str, commands))


def table(text):
    return [tuple(side.strip().replace("\\n", "\n") for side in line.split("=>")) for line in text.strip().splitlines()]


READ = table(r"""
buy steel => BUY 1 STEEL
Buy steel 2. => BUY 2 STEEL
buy 2x steel => BUY 2 STEEL
buy steel x2 => BUY 2 STEEL
buy2steel => BUY 2 STEEL
buy two shares of steel, thanks! => BUY 2 STEEL
Please buy a share of oil => BUY 1 OIL
1. *buy 2 steel*\n2) _raise steel_ => BUY 2 STEEL; RAISE STEEL
• sell all my oil shares at least $1,200 each => SELL ALL OIL MIN 1200
buy 2 steel (max 1.200 $) => BUY 2 STEEL MAX 1200
buy 2 steel, max. $1400.00 => BUY 2 STEEL MAX 1400
buy 2 steel for no more than 1400 => BUY 2 STEEL MAX 1400
sell 1 oil, buy 2 rail, and then raise rail :) => SELL 1 OIL; BUY 2 RAIL; RAISE RAIL
Hi, buy 2 steel 👍 => BUY 2 STEEL
ＢＵＹ ２ ＳＴＥＥＬ => BUY 2 STEEL
bid: 300, 200 => BID 300 200
bid 300/200/100 => BID 300 200 100
bid 1 200 800 => BID 1200 800
bid 1,200,800 => BID 1200 800
bid 300,1,200 => BID 300 1200
bid 50,100 => BID 50 100
Enchère 1 200 $ svp => BID 1200
achat de deux actions d'acier et vente de tout le pétrole => BUY 2 STEEL; SELL ALL OIL
Vendre toutes mes actions alimentation, s'il vous plaît => SELL ALL FOOD
Passe. => PASS
état => STATUS
bid 300\n\n--\n555 1234 => BID 300
join the friday game => JOIN friday
Status? => STATUS
Yes, count me in! => YES
Oui merci => YES
try buy 2 steel => TRY; BUY 2 STEEL
bid 300 and wait => BID 300; WAIT
buy 2 steel\n--\nsell 1 oil => BUY 2 STEEL; SELL 1 OIL
buy 2 steel\n\nThanks,\nAnn\n\nsell 1 oil => BUY 2 STEEL; SELL 1 OIL
Sent from my iPhone\nbid 100 => BID 100
sell all oil min 1200; buy 2 steel max 1400; raise steel; lower\ntech => SELL ALL OIL MIN 1200; BUY 2 STEEL MAX 1400; RAISE STEEL; LOWER TECH
new game Friday\ninvite a@example.com, Bob <B@example.com>\nc@example.com => NEW Friday; INVITE a@example.com b@example.com c@example.com
Nouvelle partie vendredi\nrythme ensemble\ndélai 2 jours\nplaces cinq => NEW vendredi; PACE TOGETHER; DEADLINE 48h; SEATS 5
time zone: new york => TIMEZONE America/New_York
TIMEZONE Europe/Paris => TIMEZONE Europe/Paris
fuseau Londres => TIMEZONE Europe/London
timezone Kolkata => TIMEZONE Asia/Kolkata
timezone UTC+5:30 => TIMEZONE UTC+5:30
timezone Japan => TIMEZONE Asia/Tokyo
quiet 10pm to 7:30am => QUIET 22-7:30
silence de 22h à 8h => QUIET 22-8
away until January 3rd => AWAY until 3 January
Absente jusqu'au 1er août => AWAY until 1 August
away until 2027-01-03 => AWAY until 3 January 2027
away for a week => AWAY 168h
away until 25/12 => AWAY until 25 December
langue français => LANGUAGE fr
replace Bob with Cy@example.com => REPLACE Bob cy@example.com
join friday, please => JOIN friday
name Zoë => NAME Zoë
bid 100; SAY hello; all of you => BID 100; SAY hello; all of you
DIRE A Bob bonjour => TELL Bob bonjour
SAY a word to you => SAY a word to you
SAY I might buy 2 steel => SAY I might buy 2 steel
say good luck\nto you all\nbid 100 => SAY good luck to you all; BID 100
SAY It has been a long year, and if I were in your shoes I would never\nsell all oil before the end => SAY It has been a long year, and if I were in your shoes I would never sell all oil before the end
I'd like to buy 2 steel => BUY 2 STEEL
I pass => PASS
pass this turn => PASS
j'achète 2 acier => BUY 2 STEEL
buying 2 oil => BUY 2 OIL
get 2 steel\nraise steel => BUY 2 STEEL; RAISE STEEL
I'll take two shares of oil, please => BUY 2 OIL
I want 2 steel => BUY 2 STEEL
I want to get 2 steel and unload all my oil => BUY 2 STEEL; SELL ALL OIL
je prends 2 acier => BUY 2 STEEL
revendre tout le pétrole => SELL ALL OIL
buy 2 steel and 1 oil => BUY 2 STEEL; BUY 1 OIL
buy 2 steel raise steel => BUY 2 STEEL; RAISE STEEL
raise steel x2 => RAISE STEEL; RAISE STEEL
buy 2 steel at 1400 => BUY 2 STEEL MAX 1400
“BUY 2 STEEL” => BUY 2 STEEL
bid 300; 200 => BID 300 200
buy 2 steel; max 1400 => BUY 2 STEEL MAX 1400
mise 300 € => BID 300
Hello Bob, bid 300 => BID 300
buy up to 2 steel => BUY 2 STEEL
buy 2 steel up to 1400 => BUY 2 STEEL MAX 1400
raise tech twice => RAISE TECH; RAISE TECH
cancel my orders => CANCEL
I resign => RESIGN
pause the game => PAUSE
bid 100\n\nCheers\nAnn\nPS: buy 1 oil => BID 100; BUY 1 OIL
bid 1k => BID 1000
""")

TALK = """
Hi all
Pass my regards to Bob
Help is on its way!
Passe une bonne journée
Wait, what?
Tell me when it is my turn
Watch out
But steel is too dear
Well all good here
I bought 2 oil last year
Sell high, they said
See you by 5
Quiet day today
https://example.com/buy
Bonne vente à tous
Name your price
Name the day
Deadline 5 March is fine
Timezone is a pain
Oil is at 300
Cancel culture is a bore
Take two!
""".strip().splitlines()

FIXED = table(r"""
buy 2 steal => BUY 2 STEEL
buy steal => BUY 1 STEEL
byu 2 steel\nraise steel => BUY 2 STEEL; RAISE STEEL
bdi 300 => BID 300
sel al oil => SELL ALL OIL
nom Le Gall => NAME Le Gall
Tell everyone: hello => SAY hello
dire à Bob bonjour => TELL Bob bonjour
bid 300\nmake that 400 => BID 400
psas => PASS
buy 2 steel\nmax 1400 => BUY 2 STEEL MAX 1400
bid 300\n200 => BID 300 200
buy 2 steel\n\nmax 1400 => BUY 2 STEEL MAX 1400
bid 300\n\n200\n\n100 => BID 300 200 100
bid 20 => BID 50
but 2 steel => BUY 2 STEEL
timezone Pariss => TIMEZONE Europe/Paris
timezome Paris => TIMEZONE Europe/Paris
SAY hello; buy 2 steel => SAY hello; BUY 2 STEEL
say hello\nbuy 2 steal => SAY hello; BUY 2 STEEL
SAY It has been a long year, and if I were in your shoes I would never\nsell all oil => SAY It has been a long year, and if I were in your shoes I would never; SELL ALL OIL
2 steel => BUY 2 STEEL
buy 2 steel\nIf it is still under 1400 by then => BUY 2 STEEL MAX 1399
steel x2 => BUY 2 STEEL
b 2 steel => BUY 2 STEEL
""")

WRONG = r"""
buy 2 gold
buy 2
buy
buy -2 steel
buy 1.5 steel
buy 2-3 steel
buy 2 or 3 steel
buy all steel
buy 2 steel min 1000
sell 1 oil max 1000
bid 100.50
bid -100
bid 100+50
BUY gold
SAY
QUIET 8-7
away until 31 February
invite bob@
DEADLINE soon
""".strip().splitlines()

DOUBTED = r"""
don't buy steel
I might sell 1 oil
If Bob sells, buy 2 steel
if Bob sells; buy 2 steel
~buy 2 steel~
ne pas acheter d'acier
buy 2 steel\nif Bob sells
buy 2 steel\nunless it falls
buy 1 oil\ntry\nbuy 2 oil
CANCEL bid
buy 2 oil; 3
buy 2 steel\nscratch that\nbuy 3 steel
buy 2 steel\nActually no, cancel that
buy 2 steel\n\nmin 1000
acheter 2 acier\nnon, plutôt 3
buy 2 steel\n\nIf steel goes up I shall be rich
Stop buying my steel
Bob will take 2 oil
Yes, but not now
It has been a long year, and I really do not think that I should\nbuy 2 steel
""".strip().splitlines()


@pytest.mark.parametrize(("text", "meant"), READ)
def test_it_is_read(text, meant):
    script = read(text)
    assert (listed(script.commands), script.problems) == (meant, [])


@pytest.mark.parametrize("text", ["buy\xa02\u202fsteel", "b\u200buy 2 st\u00adeel\u200b", "buy\u200b2\u200bsteel"])
def test_odd_spaces_change_nothing(text):
    assert listed(read(text).commands) == "BUY 2 STEEL"


@pytest.mark.parametrize("text", TALK)
def test_talk_is_no_command_and_no_proposal(text):
    assert set(map(str, read(text).corrected() or ())) <= {"STATUS", "HELP", "RULES"}


@pytest.mark.parametrize(("text", "fix"), FIXED)
def test_a_likely_fix_is_offered_and_not_run(text, fix):
    script = read(text)
    assert script.problems and script.commands == []
    assert listed(script.corrected()) == fix


@pytest.mark.parametrize("text", [*WRONG, f"buy {'9' * 5000} steel"], ids=lambda text: text[:30])
def test_a_mistyped_command_is_an_error_and_is_not_guessed(text):
    script = read("raise tech\n\n" + text.replace("\\n", "\n"))
    assert script.problems and script.commands == [] and script.corrected() is None


@pytest.mark.parametrize("text", DOUBTED, ids=lambda text: text[:30])
def test_orders_beside_text_that_may_bear_on_them_never_run_without_a_yes(text):
    assert read("raise tech\n\n" + text.replace("\\n", "\n")).commands == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("buy 2 gold", Unreadable),
        ("bid 60\nbid 70", NotAllowed),
        ("timezone IST", Ambiguous),
        ("away until 3/1", Ambiguous),
    ],
)
def test_there_are_three_kinds_of_problem(text, kind):
    assert [type(problem) for problem in read(text).problems] == [kind]
