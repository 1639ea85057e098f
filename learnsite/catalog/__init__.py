"""Loading a source into a frozen Catalog, and the reports derived from a catalog."""
