"""Replies in the words of real servers, from public reports and from memory. The verdicts are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.delivery.refusals import Diagnosis, judge, wording

REPLIES = {
    Diagnosis.NO_SUCH_ADDRESS: [
        "550 5.1.1 <bob@example.com>: Recipient address rejected: User unknown in virtual mailbox table",
        "550 5.1.2 <bob@dailymotion.con>: Recipient address rejected: Domain not found",
        "550 5.1.2 dailynews.example: no such domain",
        "550 5.1.1 <spam-quota-sender@limit.example>... User unknown",
        "550-5.1.1 The email account that you tried to reach does not exist. Please try 550-5.1.1 double-checking the "
        "recipient's email address for typos. https://support.google.com/mail/?p=NoSuchUser a1si2.3 - gsmtp",
        "550 5.1.10 RESOLVER.ADR.RecipientNotFound; Recipient not found by SMTP address lookup",
        "550 Unrouteable address",
        "550 No Such User Here",
        "554 delivery error: dd This user doesn't have a yahoo.com account (bob@yahoo.com) [0]",
        "5.4.4 X-Postfix; Host or domain name not found. Name service error for name=e.con type=A: Host not found",
    ],
    Diagnosis.THEIR_MAILBOX: [
        "452 4.2.2 Mailbox over quota",
        "552 5.2.2 <bob@example.com> Quota exceeded (mailbox for user is full)",
        "550 5.2.1 The email account that you tried to reach is disabled",
    ],
    Diagnosis.OUR_QUOTA: [
        "550 5.4.5 Daily user sending limit exceeded.",
        "554 5.7.1 Reached address outgoing limits for dividends@example.org",
        "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException; Failed to process message",
        "554 5.2.2 STOREDRV.Submission.Exception:OutboundSpamException; Failed to process message",
    ],
    Diagnosis.OUR_ACCOUNT: [
        "554 5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException.MapiExceptionSendAsDenied; Failed to process",
        "550 5.1.1 <dividends@example.org>: Sender address rejected: User unknown in virtual mailbox table",
        "550-Verification failed for <dividends@example.org> 550-Unrouteable address 550 Sender verify failed",
        "553 5.1.8 Domain does not exist",
        "550 Bad HELO - Host impersonating domain name",
        "554 5.7.1 <bob@example.com>: Relay access denied",
    ],
    Diagnosis.UNCLEAR: [
        "550 Request failed; Mailbox unavailable",
        "450 4.1.2 <bob@dailynews.example>: Recipient address rejected: Domain not found",
        "450 User unknown",
        "550 5.1.1 User unknown, or blocked by policy",
        "554 5.7.1 Unknown user",
        "550 Client host not found",
        "550 5.7.1 <no.such.user@unknown.example> rejected",
        "smtp; 421 4.4.1 host not found",
        "550 Ungültig",
        "",
    ],
}


@pytest.mark.parametrize(("diagnosis", "reply"), [(v, reply) for v, replies in REPLIES.items() for reply in replies])
def test_a_reply_is_judged_by_its_own_words(diagnosis, reply):
    assert judge(None, None, reply) is diagnosis


def test_the_code_and_the_status_count_where_they_are_given_apart():
    assert judge(None, "5.1.1", "") is judge(550, None, "user unknown") is Diagnosis.NO_SUCH_ADDRESS
    assert judge(None, "4.4.7", "user unknown") is judge(450, "5.1.1", "") is Diagnosis.UNCLEAR


def test_one_refusal_has_one_wording_for_everyone():
    said = "554 5.7.1 <{0}@{0}.example>: blocked at mx.{0}.example [10.0.0.{1}], id={0}{1}x, see https://e.org/{0}"
    assert wording(said.format("ann", 1)) == wording(said.format("bob", 22)) == "blocked at id see"


@given(st.text())
def test_nothing_that_is_meant_to_pass_ends_an_address(words):
    assert judge(450, None, f"{words} user unknown") is not Diagnosis.NO_SUCH_ADDRESS
