"""What outlasts a game: who has played with whom, and how well."""
