"""Reading survey files, the codebook, and preparation."""
