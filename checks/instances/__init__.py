"""Claims in function form: a body is run on instances drawn from spaces, and returns a relation."""
