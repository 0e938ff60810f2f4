"""A game's life: its statuses, its seats, and moving it on."""
