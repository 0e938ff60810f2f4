"""A deadline as a calendar entry."""

from datetime import datetime, timedelta

from pbem.reports.views import Attachment


def calendar_entry(
    uid: str, sequence: int, title: str, deadline: datetime, now: datetime, organizer: str | None = None
) -> Attachment:
    """The same `uid` with a higher `sequence` moves the entry instead of adding one.

    `organizer` is the server's address. RFC 5546 allows METHOD:PUBLISH only with one, so without it there is no METHOD.
    """
    from icalendar import Calendar, Event

    event, calendar = Event(), Calendar()
    fields = {"uid": uid, "sequence": sequence, "summary": title, "dtstamp": now, "transp": "TRANSPARENT"}
    for name, value in (fields | {"dtstart": deadline, "duration": timedelta(0)}).items():
        event.add(name, value)
    for name, value in {"prodid": "-//pbem//Dividends//EN", "version": "2.0"}.items():
        calendar.add(name, value)
    content_type = "text/calendar; charset=utf-8"
    if organizer:
        event.add("organizer", f"mailto:{organizer}")
        calendar.add("method", "PUBLISH")
        content_type += "; method=PUBLISH"
    calendar.add_component(event)
    return Attachment("deadline.ics", content_type, calendar.to_ical())
