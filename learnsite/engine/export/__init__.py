"""`learnsite export`: a docs tree and configuration that build without the plugin."""
