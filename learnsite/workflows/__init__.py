"""What spans systems: loading, syncing and the other jobs that the site and the commands share."""
