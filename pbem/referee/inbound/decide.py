"""Decides what a mail that passed the screening comes to: done, refused, or waiting for a YES."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.reading.commands import Ambiguous, Command, NotAllowed, Problem, Request, Said, Script
from pbem.reading.mail import Mail
from pbem.reading.text import fold
from pbem.referee.caller import Visit
from pbem.referee.commands import ENTRANCES, PERSONAL, READ_ONLY, Refused, carry_out, orders, verb_of
from pbem.referee.commands.seat import welcome_back
from pbem.referee.commands.settings import mind_new_clock
from pbem.referee.game import Table
from pbem.referee.inbound.identity import Identity, Proof
from pbem.referee.inbound.rate_limits import is_repeating, may_answer_player
from pbem.referee.offers import INTERNAL, LASTS, Offer
from pbem.referee.outbound.replies import acknowledge, close, reply, reply_error, settle

_NEED_NO_GAME = (PERSONAL | {"HELP", "GAMES", "NAME", "ADDRESS", "YES"} | set(INTERNAL)) - {"ADMIT"}


@dataclass
class Hearing:
    visit: Visit
    mail: Mail
    identity: Identity
    script: Script
    candidates: Sequence[Table]
    """The games that it may be about, where that is not clear."""
    has_key: bool
    """Whether its token is for the game that it is about."""
    may_answer: bool = True
    agreed: bool = False

    @property
    def is_proven(self) -> bool:
        return self.identity.proof is Proof.PROVEN

    def hear(self) -> str:
        """Returns the outcome, in words fit for the log."""
        if self.is_proven:
            self._greet()
        outcome = self._decide()
        close(self.visit)
        return outcome if self.may_answer else f"{outcome}, not answered"

    def _greet(self) -> None:
        visit, person = self.visit, self.visit.person
        is_echo = is_repeating(visit, self.mail, self.script)
        if self.mail.utc_offset not in (None, person.utc_offset):
            person.utc_offset = self.mail.utc_offset
            mind_new_clock(visit)
        if person.bounced or (person.stopped and self.script.said):
            person.bounced, person.stopped = False, person.stopped and not self.script.said
        is_mere_invitee = not person.consented and person.invited and not self.script.entries
        self.may_answer = not is_mere_invitee and not person.stopped and may_answer_player(visit)
        leaves = any(verb_of(each) in ("STOP", "RESIGN") for each in self.script.said)
        if self.has_key and not (is_echo or leaves or person.stopped) and not self._is_stale_order():
            welcome_back(visit)

    def _decide(self) -> str:
        if self.identity.proof is Proof.OTHER_PLAYER:
            return self._refuse([NotAllowed("", "others_mail")])
        self._take_offer()
        if not self.script.entries:
            return self._refuse([NotAllowed("", "no_orders")], self._open_offer())
        if self.script.problems:
            return self._refuse_with_fix(self.script)
        said = self.script.said
        verbs = {verb_of(each) for each in said}
        if len(self.candidates) > 1 and not verbs & ENTRANCES and not verbs <= _NEED_NO_GAME:
            return self._ask_which(said)
        if self._is_stale(verbs):
            return self._refuse_as_stale(said)
        if self._needs_confirmation(verbs):
            return self._ask_to_confirm(said, verbs)
        return self._run(said, verbs)

    def _open_offer(self) -> Offer | None:
        """The offer of the mail replied to, while it stands."""
        offer, token, table = self.identity.offer, self.identity.token, self.visit.table
        if offer is None or token is None:
            return None
        if offer.expires is not None:
            return offer if self.visit.desk.now <= offer.expires else None
        return offer if table is not None and token.step == table.step else None

    def _take_offer(self) -> None:
        """Put what was offered in the place of a YES. An offer is good once."""
        offer, token, script = self._open_offer(), self.identity.token, self.script
        if offer and offer.games and token:
            if self.is_proven and self._choose_game(offer):
                token.offer, self.agreed = None, True
                self.script = Script([Said(str(command), command) for command in offer.commands])
            elif not script.entries or [verb_of(each) for each in script.said] == ["YES"]:
                self.script = Script([Said(str(command), command) for command in offer.commands])
            return
        rest = [entry for entry in script.entries if not (isinstance(entry, Said) and verb_of(entry) == "YES")]
        if len(rest) == len(script.entries):
            return
        if offer is None or token is None:
            self.script = Script(rest or [NotAllowed("", "nothing_to_confirm")])
            return
        commands = offer.commands if self.is_proven else tuple(offer.shown)
        offered = [Said("" if command not in offer.shown else str(command), command) for command in commands]
        self.script = Script([*offered, *rest])
        if orders.only_orders(offered) and orders.only_orders(Script(rest).said):
            self.script.entries.append(Ambiguous("", "yes_and_orders", fix=()))
        elif self.is_proven and not script.problems:
            token.offer, self.agreed = None, True

    def _choose_game(self, offer: Offer) -> bool:
        first_line = self.mail.body.text.partition("\n")[0]
        key = fold(first_line).strip(' .!*"“”[]\xa0')
        table = self.visit.desk.table_named(key) if key in offer.games else None
        if table is None or table.step != offer.games[key]:
            return False
        self.visit.game_id, self.candidates, self.has_key = table.game.id, [], True
        welcome_back(self.visit)
        return True

    def _is_stale(self, verbs: set[str | None]) -> bool:
        token, table = self.identity.token, self.visit.table
        if token is None or table is None or not self.has_key or self.agreed or verbs & ENTRANCES:
            return False
        return token.step != table.step and not verbs <= READ_ONLY | PERSONAL

    def _is_stale_order(self) -> bool:
        """Such a mail changes nothing yet, so it does not send the caretaker home either."""
        return bool(self.script.said) and self._is_stale({verb_of(each) for each in self.script.said})

    def _needs_confirmation(self, verbs: set[str | None]) -> bool:
        if self.agreed or verbs <= READ_ONLY:
            return False
        if not self.is_proven:
            return verbs != {"STOP"} or bool(self.visit.desk.tables_of(self.visit.address))
        if verbs & ENTRANCES:  # a token proves the address, which is all that joining or watching needs
            return "NEW" in verbs
        return not self.has_key and not verbs <= READ_ONLY | PERSONAL

    def _attempt(self, said: Sequence[Said], *, keep: bool) -> Sequence[Problem]:
        visit = self.visit
        if keep and all(verb_of(each) is None for each in said):  # the usual mail, which needs nothing undone
            try:
                carry_out(visit, said)
            except Refused as refused:
                return refused.problems
            return []
        pending = [(t.game.id, t.needs_settling, t.has_urgent_news) for t in visit.desk.tables.values()]
        trial = replace(visit, notes=list(visit.notes), wanted=[], later=list(visit.later))
        problems: Sequence[Problem] = []
        try:
            with visit.desk.undoable(keep=keep):
                carry_out(trial, said)
        except Refused as refused:
            problems = refused.problems
        if keep and not problems:
            self.visit = trial
        else:
            for game_id, *flags in pending:
                table = visit.desk.table(game_id)
                table.needs_settling, table.has_urgent_news = flags
        return problems

    def _run(self, said: Sequence[Said], verbs: set[str | None]) -> str:
        if problems := self._attempt(said, keep=True):
            return self._refuse_with_fix(_with_problems(said, problems))
        visit = self.visit
        if self.is_proven and "STOP" not in verbs and not self.script.problems and self.agreed:
            visit.person.consented = True
        tried = orders.only_orders(said) if "TRY" in verbs else []
        facts = orders.trial(visit, tried) if tried else None
        has_moved = settle(visit)
        if self.may_answer and facts:
            reply(visit, "trial", "trial", facts, Offer(tuple(tried)))
        elif self.may_answer:
            acknowledge(visit, has_moved)
        return "done: " + ", ".join(sorted(verb or "orders" for verb in verbs))

    def _ask_which(self, said: Sequence[Said]) -> str:
        games = {table.game.key: table.step for table in self.candidates}
        offer = Offer(_commands(said), self.visit.desk.now + LASTS, is_confirmation=True, games=games)
        self._ask("which", offer, choices=[table.game.name for table in self.candidates])
        return "asked which game"

    def _ask_to_confirm(self, said: Sequence[Said], verbs: set[str | None]) -> str:
        if problems := self._attempt(said, keep=False):
            return self._refuse_with_fix(_with_problems(said, problems))
        if verbs & ENTRANCES:
            self.visit.game_id = None
        if self.identity.proof is Proof.SECOND_ADDRESS and self.mail.sender:
            offer = self._offer((Request("ALIAS", (self.mail.sender,)), *_commands(said)))
            self._ask("alias", replace(offer, is_confirmation=True), address=self.mail.sender)
        else:
            self._ask(
                "new" if "NEW" in verbs else "orders", replace(self._offer(_commands(said)), is_confirmation=True)
            )
        return "asked to confirm"

    def _ask(self, question: str, offer: Offer, **facts: object) -> None:
        settle(self.visit)
        if self.may_answer:
            reply(self.visit, "confirm", "confirm", {"question": question, **facts}, offer)

    def _offer(self, commands: Sequence[Command]) -> Offer:
        return Offer(tuple(commands), None if self.visit.member else self.visit.desk.now + LASTS)

    def _refuse_as_stale(self, said: Sequence[Said]) -> str:
        problems = self._attempt(said, keep=False)
        return self._refuse([NotAllowed("", "stale"), *problems], None if problems else self._offer(_commands(said)))

    def _refuse_with_fix(self, script: Script) -> str:
        """The corrected mail is offered only if it would be accepted."""
        problems, corrected = script.problems, script.corrected()
        if corrected and self._is_stale({each.verb if isinstance(each, Request) else None for each in corrected}):
            problems.insert(0, NotAllowed("", "stale"))
        if corrected and len(self.candidates) < 2:
            corrected = [command for command in corrected if command != Request("YES")]
            further = self._attempt([Said(str(command), command) for command in corrected], keep=False)
            return self._refuse([*problems, *further], None if further or not corrected else self._offer(corrected))
        return self._refuse(problems, self._open_offer() if not self.script.said else None)

    def _refuse(self, problems: Sequence[Problem], offer: Offer | None = None) -> str:
        visit = self.visit
        settle(visit)
        if offer and not self.is_proven:
            visit.note("unproven")
            offer = self._offer(offer.shown) if offer.shown else None
        if self.may_answer:
            reply_error(visit, problems, None if offer and offer.games else offer)
        return "refused: " + ", ".join(dict.fromkeys(problem.reason for problem in problems))


def _commands(said: Sequence[Said]) -> tuple[Command, ...]:
    return tuple(each.command for each in said)


def _with_problems(said: Sequence[Said], problems: Sequence[Problem]) -> Script:
    """The script with each problem in the place of its command. That is only certain for one command a line."""
    lines = [each.line for each in said]
    if all(lines.count(problem.line) == 1 for problem in problems):
        by_line = {problem.line: problem for problem in problems}
        return Script([by_line.get(each.line, each) for each in said])
    return Script([replace(problem, fix=None) for problem in problems])
