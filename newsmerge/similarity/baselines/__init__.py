"""The scoring methods of the two reference papers."""
