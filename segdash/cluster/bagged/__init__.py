"""Bagged clustering, after Dolnicar and Leisch (2000)."""
