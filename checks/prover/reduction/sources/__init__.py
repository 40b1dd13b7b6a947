"""The sources of candidate facts. Each is a function of a scene."""
