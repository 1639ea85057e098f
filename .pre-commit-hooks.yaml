- id: learnsite-sync
  name: learnsite sync
  description: Bring the blocks that agents load up to date.
  entry: learnsite sync --tracked
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0 # which names that stage so
  pass_filenames: false
  always_run: true # a deleted note matches no file pattern

- id: learnsite-sync-check
  name: learnsite sync --check
  description: Fail if a block that agents load is stale.
  entry: learnsite sync --tracked --check
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0 # which names that stage so
  pass_filenames: false
  always_run: true
