"""Writing files, and changing those that a command and the service share."""
