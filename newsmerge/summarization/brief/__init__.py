"""Select a brief within a word limit."""
