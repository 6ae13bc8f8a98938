"""A module for each method, whose `fit()` gives a row for each tuned constant."""
