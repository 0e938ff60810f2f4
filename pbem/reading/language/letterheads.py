"""Tells a signature from a correction. Its place under a sign-off is not enough for that."""

import re

from pbem.reading.language.grammar import Setting
from pbem.reading.language.sentences import Sentence
from pbem.reading.language.tokens import ADDRESS, COMPANY, WORD, tidy, tokenize
from pbem.reading.language.vocabulary import phrases
from pbem.reading.language.word_classes import is_known_word
from pbem.reading.language.wording import DOUBT, GAME, Wording

_PHONE_OR_DATE = re.compile(r"[0-9](?:[ ./():-]{0,2}[0-9]){6}")


def may_correct(text: str, setting: Setting) -> bool:
    """For text that is otherwise left out: in a marked signature, or after "Sent from my phone"."""
    tokens = tokenize(tidy(text[:2000]), setting.companies)[0]
    words, opening = Wording(tokens, setting), [token.text for token in tokens[:2]]
    is_postscript = not phrases("postscript").isdisjoint((*opening[:1], "".join(opening)))
    is_bare = len(tokens) <= 4 and words.has("company negation") and not (words.topics or words.has("trade"))
    is_about_play = words.has("condition personal") and words.has("player company")
    return is_postscript or is_bare or is_about_play or words.has("takes_back")


def is_letterhead(sentence: Sentence) -> bool:
    """Whether a line under a sign-off opens with a name and holds no doubt, as in "Acme Metals: we buy steel"."""
    opening = sentence.tokens[:2]
    is_name = len(opening) == 2 and all(token.kind == WORD and token.has_capital for token in opening)
    is_signed = sentence.place == "closing" or (is_name and sentence.matcher.is_name(opening[0]))
    if not is_signed or not is_name or all(is_known_word(token.text) for token in opening):
        return False
    words = Wording(sentence.tokens, sentence.matcher.setting)
    is_order = words.has("company") and words.has("number quantity")
    return not (is_order or words.has(f"{DOUBT} personal pointer") or "?" in sentence.punctuation)


def is_signature(sentence: Sentence, words: Wording) -> bool:
    """Whether a line under a name gives a job or a way to reach its writer, and nothing else."""
    if words.has(f"{DOUBT} {GAME} personal pointer") or "?" in sentence.punctuation:
        return False
    small = len(_in_small_letters(sentence))
    is_job = words.has("job") and len(sentence.tokens) > 1 and (not small or is_letterhead(sentence))
    return is_job or (_is_contact(sentence) and small <= 2)


def may_be_signature(sentence: Sentence, words: Wording, is_signed: bool) -> bool:
    """Whether it has the look of one, such as a name that is not known."""
    if is_letterhead(sentence):
        return True
    if words.has("takes_back condition hedge negation contrast trade pointer") or "?" in sentence.punctuation:
        return False
    letters = [token for token in sentence.tokens if token.kind in (WORD, COMPANY) and token.text not in phrases("and")]
    small = _in_small_letters(sentence)
    if (words.has("job") or _is_contact(sentence)) and len(small) <= 2 and not words.has(f"{GAME} personal"):
        return bool(letters)
    unknown = [token for token in letters if token.kind == WORD and not is_known_word(token.text)]
    if is_signed and len(unknown) > 1 and len(letters) - len(small) > 1 and not words.has(f"{GAME} personal"):
        return True
    if words.has("company number"):
        return not small and (words.has("job") or (is_signed and len(unknown) > words.has("company")))
    return bool(unknown) and not small and (is_signed or len(unknown) == len(letters))


def _is_contact(sentence: Sentence) -> bool:
    return bool(_PHONE_OR_DATE.search(sentence.typed)) or any(token.kind == ADDRESS for token in sentence.tokens)


def _in_small_letters(sentence: Sentence) -> list[str]:
    words = (token for token in sentence.tokens if token.kind in (WORD, COMPANY))
    small = (token.text for token in words if not token.has_capital)
    return [word for word in small if word not in phrases("filler") and word not in phrases("and")]
