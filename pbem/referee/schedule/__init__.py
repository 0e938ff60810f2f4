"""All timing: deadlines, what may delay them, reminders, and wrong clocks. Begin with `deadlines.py`."""
