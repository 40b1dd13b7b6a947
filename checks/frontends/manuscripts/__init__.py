"""What is shown of a checked manuscript: on the terminal, as a page, and as a list of findings."""
