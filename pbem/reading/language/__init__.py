"""New text in; commands out."""
