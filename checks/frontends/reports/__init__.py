"""Reports that a referee can send: a page, Markdown or LaTeX."""
