"""The frozen data that passes between the layers. Nothing here reads, writes or runs anything."""
