"""Where knowledge is read from: the options, the work tree or a revision, and git."""
