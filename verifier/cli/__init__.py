"""The `verifier` command. Each module reads arguments, calls one function and presents the result.

A command's module has `configure(parser)`, `run(args) -> Outcome` and an `EXAMPLE` for its help.
"""
