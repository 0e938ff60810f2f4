"""The command line's way into the database."""

from pbem.cli.common import open_transaction

open_desk = open_transaction
