"""Stored trees: JSON, pickles and nested dicts."""
