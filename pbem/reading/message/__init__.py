"""A mail's bytes in; its headers, its tokens and the text that its sender newly wrote out."""
