"""Tolerant XML parsing, and the conversion of HTML to text."""
