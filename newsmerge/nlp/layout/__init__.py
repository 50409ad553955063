"""Segment an article into sentences, headings and other lines."""
