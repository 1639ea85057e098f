"""One package for each way that agents store what they learn. `table` lists them."""
