"""Cluster articles into stories and storylines, and classify sections."""

PROFILE_VERSION = "NMP2"
"""The 4-byte prefix of every profile. Change it with the profile format or the term hashes: stored
profiles of another version are then rebuilt. It is here so that the check imports no NumPy."""
