"""The error that the command line shows without a traceback."""


class HostError(Exception):
    """Something that the host can put right. The message is one line, fit to show."""
