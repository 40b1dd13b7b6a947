"""The command line, reports, the pytest plugin and the Sphinx extension."""
