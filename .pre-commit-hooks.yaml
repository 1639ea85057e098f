- id: learnsite-sync
  name: learnsite sync
  description: Bring the blocks that agents load up to date.
  entry: learnsite sync
  language: python
  pass_filenames: false
  always_run: true # a deleted note matches no file pattern

- id: learnsite-sync-check
  name: learnsite sync --check
  description: Fail if a block that agents load is stale.
  entry: learnsite sync --check
  language: python
  pass_filenames: false
  always_run: true
