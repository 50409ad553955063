"""Train or distil word vectors. `lang.vectors` loads them."""
