"""Use cases that join storage to the processing stages."""
