"""Deadlines, reminders and the timers that enforce them."""
