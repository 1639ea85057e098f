"""What the notes say about one file: finding its mentions, and choosing what to show."""
