"""Stored certificates: their files, their replay, and the migration of an older format."""
