"""Training the networks of Definition 1 on labelled bags."""
