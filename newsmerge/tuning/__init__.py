"""Choose a similarity threshold from labelled pairs."""
