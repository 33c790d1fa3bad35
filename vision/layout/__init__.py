"""Outlines to pairs as laid, groups and heaps. Geometry only, no pixels."""
