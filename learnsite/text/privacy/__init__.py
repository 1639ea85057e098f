"""What a text hides from its readers: front matter that asks for privacy, marks and comments."""
