"""What `check` and the health page report. `table.py` lists the rules."""
