"""Papers and their claims: declaring them, finding them and checking them together."""
