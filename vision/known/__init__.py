"""Socks that a family has taught: keeping, learning and recognising them."""
