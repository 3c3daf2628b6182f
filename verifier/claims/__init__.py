"""The audited statements, each beside the computation that judges it."""
