"""The modules that query git. `command.py` is the only module that runs it."""
