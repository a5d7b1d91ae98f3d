"""Regions of rows, and the rules, explanations and proofs built on them."""
