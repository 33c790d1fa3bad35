"""Evidence and doubts to match, odd or unsure, and its sentence. The only place that decides."""
