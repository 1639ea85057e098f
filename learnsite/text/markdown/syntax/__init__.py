"""The syntax that the parser knows beyond CommonMark, one module for each feature."""
