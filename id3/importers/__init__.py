"""Trees that other programs learnt, as trees that answer alike."""
