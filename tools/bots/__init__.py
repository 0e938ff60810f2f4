"""Finds the numbers by which the bots play."""
