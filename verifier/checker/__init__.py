"""The trusted base: it checks certificates with the standard library and nothing else."""
