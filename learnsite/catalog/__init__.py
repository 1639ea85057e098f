"""From a source to a frozen Catalog, and what follows from one."""
