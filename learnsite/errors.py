"""The errors that end a command. Every command imports this, so it must be quick to import."""


class LearnsiteError(Exception):
    """An error that the user can fix. The message says how."""


class UsageError(LearnsiteError):
    """A wrong option or argument."""


class StaleBlocks(LearnsiteError):
    """A build with `sync: check` has found a managed block that is out of date."""


class FieldError(UsageError):
    """A wrong value in one field of a request. The command line reports it under its flag."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(f"{field}: {reason}")
        self.field = field
        self.reason = reason


def describe(error: Exception) -> str:
    """Return an error's message. For an OSError, give the file name instead of the error number."""
    if not isinstance(error, OSError) or error.strerror is None:
        return str(error)
    file = error.filename2 or error.filename  # of a copy or a rename, the destination
    return f"{error.strerror}: {file}" if file else f"{error.strerror}."
