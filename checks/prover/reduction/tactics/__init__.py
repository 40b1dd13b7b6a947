"""The tactics that may lose something. Each takes a scene and its claim, and yields attempts at a proof."""
