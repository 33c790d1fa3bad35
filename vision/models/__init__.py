"""The weights, and their loader."""
