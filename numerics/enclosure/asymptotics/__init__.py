"""Functions near infinity, and near a singular end of a domain."""
