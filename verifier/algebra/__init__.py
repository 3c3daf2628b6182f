"""Proofs of identities and inequalities, by polynomial arithmetic."""
