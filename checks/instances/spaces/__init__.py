"""What the variables of a claim in function form range over."""
