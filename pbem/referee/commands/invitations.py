"""Mail to someone who did not write to us. It is rationed, so that the server is of no use to a spammer."""

from datetime import timedelta

from pbem.referee.caller import Caller, Denied, Refusal
from pbem.store.marks import spend

_DAY = timedelta(days=1)


def may_write_to(caller: Caller, address: str) -> bool:
    """False for an address that asked for no mail, or that never answered its one invitation."""
    tx, limits = caller.tx, caller.tx.policy.limits
    if tx.policy.is_ours(address):
        return False
    person = tx.person(address)
    if person.stopped or (person.invited and not person.consented):
        return False
    for key, limit in (
        (f"invitations {caller.address}", limits.invitations_per_day),
        ("invitations", limits.all_invitations_per_day),
    ):
        if not spend(tx.session, key, tx.now, limit, _DAY):
            raise Refusal(Denied.TOO_MANY_INVITATIONS, limit)
    person.invited = True
    person.language = person.language or caller.person.language
    return True
