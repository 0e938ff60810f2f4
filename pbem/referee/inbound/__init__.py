"""A mail on its way in: whether it is dropped, who sent it, and whether its commands run."""
