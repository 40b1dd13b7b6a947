"""From a file, a folder or an archive to a ``Document``."""
