"""learnsite's part in one MkDocs build."""
