"""Significance tests and indices."""
