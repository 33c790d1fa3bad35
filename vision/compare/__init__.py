"""Two socks to one record of evidence. No verdicts."""
