"""The routes, which put the parts of the service to work."""
