"""What a hub adds to a build: making its members' sites, and joining or serving them."""
