"""Who plays, who takes a peg and who starts. Nothing here knows of pictures."""
