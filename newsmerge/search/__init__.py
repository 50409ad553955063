"""The query language of `search`, `--topic` and watchlists."""
