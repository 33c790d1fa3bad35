"""Pixels to the outlines of socks, hands and heaps."""
