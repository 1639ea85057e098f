"""The one gate: `policy` decides who may see a file, and `gate` what they see of it."""
