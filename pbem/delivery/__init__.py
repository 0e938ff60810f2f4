"""Decides which mail leaves first, and what becomes of mail that is refused, bounces or cannot be fetched."""
