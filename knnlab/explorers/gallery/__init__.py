"""One module per explorer, named after the function that makes it."""
