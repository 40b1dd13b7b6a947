"""Terms in many models at once, in floats. They only suggest: infinite sets are sampled."""
