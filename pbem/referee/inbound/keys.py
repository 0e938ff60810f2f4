"""How far a token reaches, and when it is spent."""

from sqlmodel import col, select

from pbem.reading.message.addresses import same_mailbox
from pbem.reading.message.tokens import tokens_in
from pbem.referee.changes import Changes, Told, note
from pbem.referee.game import Table
from pbem.referee.inbound.case import Case
from pbem.referee.offers import Offer
from pbem.store import withdrawals
from pbem.store.replaced import LOST
from pbem.store.tables import Token
from pbem.verbs import VERBS, Reach, Topic, verb_of


def reaches_other_games(case: Case) -> bool:
    """Whether the mail would change more than the game of its token needs. It then takes a YES to a new mail."""
    settings = {verb for verb in case.verbs if verb.topic is Topic.SETTINGS and verb.reach is not Reach.NOTHING}
    if case.agreed or not settings:
        return False
    if VERBS["STOP"] not in settings:
        return not may_change_settings(case)
    # A STOP gives up the play of every seat, which is for the token of that seat's open step to do.
    token, tables = case.identity.token, case.caller.tx.tables_of(case.caller.address)
    return not all(token and _is_for_open_step(token, table) for table in tables)


def _is_for_open_step(token: Token, table: Table) -> bool:
    """Or for one that a restore has lost, so that a restore undoes no STOP."""
    return token.game_id == table.game.id and (token.step == table.step or token.step.startswith(LOST))


def yes_proves_the_rest(case: Case, offer: Offer) -> bool:
    """For a mail that agrees to an offer. Its other lines must not lead to a game that the question was not about."""
    if VERBS["STOP"] in case.verbs:
        return False
    if case.identity.token and case.identity.token.game_id:
        return case.has_key
    enters_a_game = any(verb_of(command).reach is Reach.ENTRY for command in offer.commands)
    return enters_a_game or all(verb.reach is not Reach.GAME for verb in case.verbs - {VERBS["YES"]})


def may_change_settings(case: Case) -> bool:
    """They hold in all of a person's games. The token of a game that has ended does not reach those that have not."""
    caller, token = case.caller, case.identity.token
    theirs = caller.tx.games_of(caller.address).values()
    return case.agreed or not theirs or (token is not None and (token.game_id in theirs or caller.is_invited))


def spend_copied_tokens(case: Case) -> Changes:
    """For a proven mail. Whoever else got it holds its tokens now."""
    caller = case.caller
    own = (caller.tx.policy.address, caller.address, *caller.person.aliases.split())
    if all(tokens_in(each) or any(same_mailbox(each, mine) for mine in own) for each in case.mail.recipients):
        return []
    copied = select(Token).where(col(Token.token).in_(case.mail.tokens), Token.address == caller.address)
    for token in caller.tx.session.exec(copied).all():
        token.is_spent = True
        withdrawals.record(caller.tx.session, withdrawals.Kind.SPENT_TOKEN, caller.address, caller.tx.now, token.token)
    return [note(Told.TOKEN_SPENT)]
