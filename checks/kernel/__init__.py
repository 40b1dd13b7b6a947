"""The trusted kernel, which alone grants a status. It imports no reader, search or wording."""
