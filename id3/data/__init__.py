"""Every kind of input, turned into one encoded table."""
