"""Moved."""

from sockcheck.service.routes.network import router

__all__ = ["router"]
