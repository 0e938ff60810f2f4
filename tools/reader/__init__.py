"""Learns the weights of the reader's guesses, and scores the reader. docs/reader.md explains both."""
