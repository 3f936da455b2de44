"""The deliverables."""
