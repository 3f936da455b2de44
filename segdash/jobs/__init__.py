"""Running, queueing and cancelling background work."""
