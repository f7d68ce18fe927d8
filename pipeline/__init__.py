"""Params, sources, corpora, the DVC stages and the command line."""
