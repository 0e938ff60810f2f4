"""A deadline as a calendar entry."""

from datetime import datetime, timedelta

from pbem.reports.views import Attachment


def calendar_entry(
    uid: str, sequence: int, title: str, deadline: datetime, now: datetime, organizer: str
) -> Attachment:
    """The same `uid` with a higher `sequence` moves the entry instead of adding one. `organizer` is our address."""
    from icalendar import Calendar, Event

    event, calendar = Event(), Calendar()
    fields = {"uid": uid, "sequence": sequence, "summary": title, "dtstamp": now, "transp": "TRANSPARENT"}
    fields |= {"dtstart": deadline, "duration": timedelta(0), "organizer": f"mailto:{organizer}"}
    for name, value in fields.items():
        event.add(name, value)
    for name, value in {"prodid": "-//pbem//Dividends//EN", "version": "2.0", "method": "PUBLISH"}.items():
        calendar.add(name, value)
    calendar.add_component(event)
    return Attachment("deadline.ics", "text/calendar; charset=utf-8; method=PUBLISH", calendar.to_ical())
