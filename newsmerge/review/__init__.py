"""Review queues and decision replay, with no terminal code."""
