"""learnsite beside its peers, on generated repositories. Run it with `make bench`."""
