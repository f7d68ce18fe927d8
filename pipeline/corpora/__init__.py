"""Corpora, in one schema. For stance, the source is the sentence and the target is the topic."""
