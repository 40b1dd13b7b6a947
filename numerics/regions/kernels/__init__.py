"""The two kernels, and their means over regions in floats."""
