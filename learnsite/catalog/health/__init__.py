"""The problems that `check` and the health page report. `table.py` lists the rules."""
