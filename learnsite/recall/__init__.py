"""Finding knowledge from the command line and for agents: the index, and the hook."""
