"""Merge the articles of one story into a full text or a brief."""
