"""How the camera sees the table: its plane and its light."""
