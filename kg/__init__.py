"""Knowledge graphs and what is derived from them. Knows nothing of DVC, params or labels."""
