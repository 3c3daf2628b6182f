"""The values that everything else computes with: numbers, networks, machines and formulas."""
