"""One sock in, one description out."""
