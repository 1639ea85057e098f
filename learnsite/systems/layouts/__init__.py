"""The common ways in which other tools keep knowledge. Most are a declaration and little code."""
