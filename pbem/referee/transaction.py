"""One database transaction, with the time, the host's settings, and the games and people loaded so far."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from pbem.reading.language.zones import offset_key, zone_of
from pbem.reading.text import fold
from pbem.referee.game import Table
from pbem.referee.policy import Policy
from pbem.referee.reviews import Reviews, UnderReview, review_of
from pbem.reports.composer import Composer
from pbem.reports.views import Reader
from pbem.review import Review
from pbem.statuses import OPEN, Role, Status
from pbem.store.marks import unreachable
from pbem.store.tables import Game, Member, Person

_GAME_WITH_PEOPLE = (
    select(Game, Member, Person)
    .select_from(Game)
    .outerjoin(Member)
    .outerjoin(Person, col(Person.address) == Member.address)
    .where(col(Game.id) == bindparam("game"))
    .order_by(col(Member.id))
)
_THEIR_GAMES = (
    select(Game.key, Game.id, Member.role, Game.status)
    .join(Member)
    .where(col(Member.address) == bindparam("address"))
    .order_by(col(Game.id))
)
_PERSON = select(Person).where(col(Person.address) == bindparam("address"))


@dataclass
class Transaction:
    session: Session
    now: datetime
    policy: Policy
    composer: Composer
    reviews: Reviews | None = None
    """Given where the transaction can be put off and tried again."""
    tables: dict[int, Table] = field(default_factory=dict)
    _people: dict[str, Person] = field(default_factory=dict)

    def table(self, game_id: int) -> Table:
        if self.reviews and game_id in self.reviews.games:
            raise UnderReview(game_id)
        if game_id not in self.tables:
            rows = self.session.exec(_GAME_WITH_PEOPLE, params={"game": game_id}).all()
            self.tables[game_id] = Table(rows[0][0], [member for _, member, _ in rows if member is not None])
            self._people = {person.address: person for _, _, person in rows if person} | self._people
        return self.tables[game_id]

    def review(self, table: Table) -> Review:
        if self.reviews:
            self.reviews.require(table.game.id, table.record)
        return review_of(table.record).finish()

    def table_named(self, name: str) -> Table | None:
        game_id = self.session.exec(select(Game.id).where(Game.key == fold(name))).first()
        return None if game_id is None else self.table(game_id)

    def tables_of(self, address: str, roles: Sequence[Role] = (Role.PLAYER, Role.WATCHER)) -> list[Table]:
        """The unfinished games in which this address plays or watches, or has another of these roles."""
        self.session.flush()
        return [self.table(game_id) for game_id in self.games_of(address, roles).values()]

    def games_of(self, address: str, roles: Sequence[Role] = (Role.PLAYER, Role.WATCHER)) -> dict[str, int]:
        """The same as keys and ids, without what this transaction has yet to write. It loads no game."""
        found = self.session.connection().execute(_THEIR_GAMES, {"address": address})
        return {key: game_id for key, game_id, role, status in found if role in roles and status in OPEN}

    def finished_tables_of(self, address: str, most: int) -> list[Table]:
        """The games that this address has played to the end, the latest first."""
        self.session.flush()
        theirs = select(Game.id).join(Member).where(Member.address == address, Member.role == Role.PLAYER)
        latest = theirs.where(Game.status == Status.OVER).order_by(col(Game.ended_at).desc(), col(Game.id).desc())
        return [self.table(game_id) for game_id in self.session.exec(latest.limit(most)).all()]

    def known(self, address: str) -> Person | None:
        if address not in self._people:
            person = self.session.exec(_PERSON, params={"address": address}).first()
            if person is None:
                return None
            self._people[address] = person
        return self._people[address]

    def person(self, address: str) -> Person:
        person = self.known(address)
        if person is None:
            person = self._people[address] = Person(address=address)
            self.session.add(person)
        return person

    def reader(self, address: str) -> Reader:
        """Their language and clock, as they set them or as their mails show them."""
        person = self.person(address)
        key = person.zone or (None if person.utc_offset is None else offset_key(person.utc_offset))
        return Reader(
            address=address,
            language=person.language or self.policy.language,
            zone=zone_of(key) if key else UTC,
            zone_source="set" if person.zone else "guessed" if key else "none",
            reports=person.reports,
            only_own_turns=person.reports_wanted == "mine",
        )

    def is_reachable(self, address: str) -> bool:
        return not (self.person(address).stopped or unreachable(self.session, address))

    def add_member(self, table: Table, member: Member) -> Member:
        member.heard = table.game.bulletins
        self.session.add(member)
        self.session.flush()
        table.members.append(member)
        return member

    def remove_member(self, table: Table, member: Member) -> None:
        table.members = [each for each in table.members if each is not member]
        self.session.delete(member)

    @contextmanager
    def undoable(self, *, keep: bool) -> Iterator[None]:
        """What happens inside is undone if it raises, and also if it is not to be kept."""
        savepoint = self.session.begin_nested()
        is_kept = False
        try:
            yield
            is_kept = keep
        finally:
            if is_kept:
                savepoint.commit()
            else:
                savepoint.rollback()
                self.session.expire_all()
                self.tables.clear()
                self._people.clear()
