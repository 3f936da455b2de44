"""Simulated surveys to try the product on."""
