"""Knowledge paths (ARK §3.2): a subgraph for each pair, its top concepts and its best paths."""
