"""The annotated document and its annotators."""
