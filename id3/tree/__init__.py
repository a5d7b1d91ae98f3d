"""Trees as values, and what one row does in them. Nothing here imports NumPy."""
