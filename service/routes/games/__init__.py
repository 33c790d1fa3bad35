"""The routes under `/games`, one file a topic."""
