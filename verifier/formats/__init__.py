"""One module for each file format, from text to the model and back. `files` is the way in."""
