"""Whether a solution's segments are real, how many to take, and which of them hold."""
