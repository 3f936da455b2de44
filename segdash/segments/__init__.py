"""Recipes, solutions, segmentations and the table of methods."""
