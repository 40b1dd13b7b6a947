"""TeX below the level of meaning: its tokens, with their places in a file, and the names of its symbols."""
