"""Detect site text that is not news."""
