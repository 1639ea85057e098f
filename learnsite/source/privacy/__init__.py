"""Privacy: `policy` decides which files are published, and `gate` removes their private parts."""
