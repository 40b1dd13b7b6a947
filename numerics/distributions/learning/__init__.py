"""The learning theory: its hypothesis space, its samples, its error terms and its constants."""
