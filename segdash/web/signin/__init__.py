"""Accounts, and how a visitor shows who they are."""
