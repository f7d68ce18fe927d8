"""The classifiers, their word vectors and their one trainer."""
