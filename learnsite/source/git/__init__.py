"""Everything that asks git. `command.py` is the only module that runs it."""
