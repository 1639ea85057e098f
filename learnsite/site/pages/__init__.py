"""One module for each type of page or file in the site. `table.py` lists them."""
