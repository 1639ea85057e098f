"""Finding private text: front matter that asks for privacy, private marks and comments."""
