"""Problems, reductions, and sweeps that test one on many instances. Knows no particular problem."""
