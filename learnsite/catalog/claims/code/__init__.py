"""The code that claims are checked against: its paths, words and manifests, now and before."""
