"""Feed parsing, discovery and polling."""
