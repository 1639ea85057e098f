"""What `init` and `hook install` write: configuration, a workflow, the skill and settings."""
