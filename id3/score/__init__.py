"""Predicting and evaluating many rows at once."""
