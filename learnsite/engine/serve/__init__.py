"""What `serve` adds to a build: watching files and updating pages."""
