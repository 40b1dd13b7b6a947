"""Two and three dimensions: Legendre-Galerkin on each box, with the kernel as a sum of Gaussians."""
