"""What a reply of YES will do. An offer is stored with the token of the mail that makes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from pbem.reading.commands import Command, Request, from_json, to_json
from pbem.referee.game import Table, orders_in
from pbem.referee.standing_orders import both_kinds
from pbem.store.tables import Member
from pbem.verbs import verb_of

LASTS = timedelta(days=14)
"""For an offer that is not about one step."""


@dataclass(frozen=True, slots=True)
class Offer:
    commands: tuple[Command, ...]
    expires: datetime | None = None
    """None binds it to its token's step."""
    is_confirmation: bool = False
    games: Mapping[str, str] = field(default_factory=dict)
    """When the question is "which game?": the key and the open step of each."""
    unread: tuple[str, ...] = ()
    """The digests of the sentences that were not understood, and may be a signature if they come again."""
    signature: tuple[str, ...] = ()
    """Those of them that stood under the writer's name."""

    @property
    def shown(self) -> list[Command]:
        return [each for each in self.commands if verb_of(each).topic]

    @property
    def alias(self) -> str | None:
        requests = (each for each in self.commands if isinstance(each, Request))
        return next((each.args[0] for each in requests if each.verb == "ALIAS"), None)

    def as_json(self) -> dict[str, Any]:
        return {
            "commands": [to_json(command) for command in self.commands],
            "expires": self.expires.isoformat() if self.expires else None,
            "is_confirmation": self.is_confirmation,
            "games": dict(self.games),
            "unread": self.unread,
            "signature": self.signature,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Offer":
        expires = datetime.fromisoformat(data["expires"]) if data["expires"] else None
        digests = (tuple(data.get(key, ())) for key in ("unread", "signature"))
        return cls(tuple(map(from_json, data["commands"])), expires, data["is_confirmation"], data["games"], *digests)


INVITATION = Offer((Request("TAKE_SEAT"),), is_confirmation=True)
"""It stands for as long as the seat does, which its handler checks."""
LAPSED: dict[str, Any] = {"step": "", "offer": None, "draft": []}
"""A member's question, once their turn has run without the orders that it proposed, and until they are told."""


def open_question(table: Table, player: Member) -> Offer | None:
    """What this player was last asked to agree to in the open step, or else their unconfirmed orders."""
    if player.question and player.question["step"] == table.step and player.question["offer"]:
        return Offer.from_json(player.question["offer"])
    unconfirmed = [order for kind in both_kinds(player) if kind.is_unconfirmed for order in orders_in(kind.text) or ()]
    return Offer(tuple(unconfirmed)) if unconfirmed else None
