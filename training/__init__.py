"""Train the model files that ship in the package."""
