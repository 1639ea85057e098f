"""The errors that end a command. Light to import: every command needs them."""


class LearnsiteError(Exception):
    """Something the user can put right; the message says how."""


class UsageError(LearnsiteError):
    """A wrong option or argument."""
