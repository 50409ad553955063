"""Single-key terminal screens."""
