"""The dashboard: the only package that imports Dash or Flask."""
