"""The health rules, one to a module. `health/table.py` lists them."""
