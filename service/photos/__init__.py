"""Photos outside any game: the queue in which they are judged, and their routes."""
