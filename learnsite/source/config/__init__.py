"""Finding the repository and its mkdocs.yml, and validating the options."""
