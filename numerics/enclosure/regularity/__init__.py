"""Where a function is defined, continuous or smooth, and which signs it takes."""
