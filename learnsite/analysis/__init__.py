"""What follows from the entries taken together: a Catalog in, facts out."""
