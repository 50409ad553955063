"""Bounded HTTP requests."""
