"""The papers that ship with lemmata."""
