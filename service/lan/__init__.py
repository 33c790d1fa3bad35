"""Opening the service to the home network."""
