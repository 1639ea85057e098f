"""The hook: reading an agent's events, and answering each with what it has not been told yet."""
