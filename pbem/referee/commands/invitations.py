"""Mail to someone who did not write to us. It is rationed, so that the server is of no use to a spammer."""

from datetime import timedelta

from pbem.referee.caller import Refusal, Visit
from pbem.store.marks import spend

_DAY = timedelta(days=1)


def may_approach(visit: Visit, address: str) -> bool:
    """False for an address that asked for no mail, or that never answered its one invitation."""
    desk, limits = visit.desk, visit.desk.policy.limits
    if desk.policy.is_ours(address):
        return False
    person = desk.person(address)
    if person.stopped or (person.invited and not person.consented):
        return False
    for key, limit in (
        (f"invitations {visit.address}", limits.invitations_per_day),
        ("invitations", limits.all_invitations_per_day),
    ):
        if not spend(desk.session, key, desk.now, limit, _DAY):
            raise Refusal("too_many_invitations", limit)
    person.invited = True
    person.language = person.language or visit.person.language
    return True
