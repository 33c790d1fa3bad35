"""Moved."""

from sockcheck.service.routes.verify import VERSION, router

__all__ = ["VERSION", "router"]
