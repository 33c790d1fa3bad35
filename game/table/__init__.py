"""The referee of a table under a camera. It has no clock, and does no input or output."""
