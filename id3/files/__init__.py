"""Delimited text files, as people and spreadsheets save them."""
