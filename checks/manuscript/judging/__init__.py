"""The verdict on each step: which facts to use, what to assume, and when to call a step suspect."""
