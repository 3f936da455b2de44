"""The few questions that predict a segment, and the points that turn their answers into one."""
