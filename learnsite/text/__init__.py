"""Front matter, Markdown structure and marker blocks: strings in, strings out."""
