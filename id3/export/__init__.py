"""Trees as programs for other runtimes."""
