"""Language resources: normalisation, tokenisation and word lists."""
