"""Sentence similarity and coverage scores."""
