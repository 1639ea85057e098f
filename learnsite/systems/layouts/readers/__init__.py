"""The base class of layouts, and the readers that several layouts share."""
