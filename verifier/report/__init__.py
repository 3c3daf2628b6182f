"""The HTML report of an audit, and the drawings."""
