"""One construction per module, each readable beside its source. `catalogue` names them."""
