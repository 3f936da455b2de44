"""Time and peak memory of every feature, through Python, the command line and the page."""
