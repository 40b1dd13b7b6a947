"""The steps of a manuscript, and the facts that stand at each. docs/manuscript-facts.md has the rules."""
