"""Word vectors and word counts."""

from newsmerge.lang.vectors.loading import load_vectors
from newsmerge.lang.vectors.table import WordVectors

__all__ = ["WordVectors", "load_vectors"]
