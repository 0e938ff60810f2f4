"""A server that runs the board game Dividends entirely by email. docs/architecture.md names the public modules."""
