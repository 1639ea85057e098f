"""Benchmarks of learnsite and other site generators. Run them with `make bench`."""
