"""Cells above everyone are blue and those below orange, the stronger the clearer the difference."""

MARK_FILLS = {-2: "#fadfc2", -1: "#fdf1e4", 1: "#e9f1fa", 2: "#d3e4f6"}
