"""What a hub's site knows of its members' sites, and what it adds to their pages."""
