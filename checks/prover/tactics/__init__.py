"""The tactics. Each looks at a goal, and proposes steps that turn it into simpler ones."""
