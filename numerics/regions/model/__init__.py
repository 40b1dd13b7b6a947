"""What is learnt from: regions as measures under a weight, in floats and in fractions, and the losses."""
