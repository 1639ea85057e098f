"""Speed-ups that rely on private or undocumented behaviour of MkDocs and Material.

Each module says what work it saves, and has a test that fails if the patch stops taking effect.
"""
