"""The one engine of the indexes that sync keeps.

`items` parses an index, `reviser` brings it up to date, and `tracing` tells a source's words from a
person's. The knowledge map, an agent's section, rota's topics and the folder index are its forms.
"""
