"""Terms, domains and kinds as plain text and as LaTeX, each of which reads back to the same meaning."""
