"""Decide whether sentences agree, conflict or supersede each other."""
