"""Extract an article, its metadata and its links from a web page."""
