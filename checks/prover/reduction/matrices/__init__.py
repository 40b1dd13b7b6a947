"""The sources and tactics for claims about matrices."""
