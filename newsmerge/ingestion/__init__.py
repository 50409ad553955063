"""Read articles from files, feeds and pages."""
