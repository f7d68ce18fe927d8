"""Experiments beside the papers: tables, comparisons and one HTML page."""
