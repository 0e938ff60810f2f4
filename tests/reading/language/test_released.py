"""The first release's reader of lines, called as it was."""

from pbem._released import language as old
from pbem.engine.orders import Buy, Influence
from pbem.engine.rules import DEFAULT_RULES
from pbem.reading.commands import Request
from pbem.reading.language.vocabulary import company_words

COMPANIES = company_words(("STEEL", "OIL", "GOLD"))


def lex(line):
    return old.lex(line, COMPANIES)


def test_words_are_classified_and_parsed():
    words = lex("1. Buy two shares of gold, and raise acier please")
    assert " ".join(word.kind for word in words) == "verb number filler filler company break break verb company polite"
    assert old.parse(words) == [Buy(2, "GOLD"), Influence("STEEL", 1)]
    assert [old.parse_clause(clause) for clause in old.clauses(words)] == old.parse(words)
    assert old.names_shares(words) and old.is_harmless(words[-1]) and not old.is_harmless(words[0])
    assert old.parse(lex("buy 2 copper")) is None


def test_slips_are_mended():
    assert old.mend(old.respell(lex("byu 2 steel"), COMPANIES)) == [Buy(2, "STEEL")]
    assert old.with_order_words(lex("get 2 steel"))[0] == old.Word("verb", "BUY", "get")
    assert old.diagnose("buy 2 steal", lex("buy 2 steal"), COMPANIES).fix == (Buy(2, "STEEL"),)
    assert old.misspelt_request("timezome Paris").fix == (Request("TIMEZONE", ("Europe/Paris",)),)
    assert old.wordy_request("CANCEL bid", lex("CANCEL bid")) and not old.loosely_worded("hello", lex("hello"))


def test_requests_are_read():
    phrase = old.split_verb("please SEATS: five")
    assert phrase == old.Phrase("SEATS", "five", shouted=True, labelled=True)
    assert old.read_request("SEATS: five", phrase, lambda name: False) == Request("SEATS", ("5",))
    assert old.read_talk(old.split_verb("tell everyone hello")) == Request("SAY", ("hello",))
    assert (old.eager_yes(lex("Yes, count me in!")), old.question(lex("Status?"))) == (
        Request("YES"),
        Request("STATUS"),
    )


def test_lines_and_scripts_are_read():
    reader = old.LineReader(COMPANIES, lambda name: False)
    assert old.is_whole(reader.read("bid 20")) and reader.read_closely("lovely day") == []
    assert old.may_matter("buy gold", COMPANIES) and not old.may_matter("lovely day", COMPANIES)
    assert old.read_script(["buy 2 oil"], reader, DEFAULT_RULES, wrapped=False, most=9).commands == [Buy(2, "OIL")]
    assert old.meanings("orders")["acheter"] == "BUY"
