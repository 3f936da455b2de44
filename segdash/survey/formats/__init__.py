"""One module per file format. Each gives a raw table."""
