"""`learnsite capture`: recording what an agent has learned in atl's files."""
