"""Randomised procedures and machines: their exact acceptance probabilities, and samples."""
