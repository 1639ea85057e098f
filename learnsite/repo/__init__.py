"""Options, the file tree, git and safe writes. Knows no system."""
