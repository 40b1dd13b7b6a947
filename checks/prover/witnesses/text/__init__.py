"""Models as a user gives them, and as a verdict shows them."""
