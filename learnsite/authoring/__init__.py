"""What `learnsite note` does: add a lesson, confirm it, and retire it, in any repository."""
