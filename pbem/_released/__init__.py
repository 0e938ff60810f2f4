"""Adapters that give today's code the shapes of the first release. Only `pbem/_moved.py` leads here."""
