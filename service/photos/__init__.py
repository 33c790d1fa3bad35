"""Photos outside any game: the queue in which they are judged, and the forms in which they leave."""
