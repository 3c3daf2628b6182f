"""Running things: limits of time and memory, executors, progress and safe writing."""
