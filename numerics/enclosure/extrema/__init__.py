"""Suprema and infima on boxes."""
