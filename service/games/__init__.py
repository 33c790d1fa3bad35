"""Saved games: their store, documents, photos and routes."""
