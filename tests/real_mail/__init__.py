"""Postfix, Dovecot and Roundcube on loopback, each with its own ports and folder. No mail can leave the machine."""
