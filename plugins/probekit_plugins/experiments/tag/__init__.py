"""Every usage of a corpus, given its sense from an inventory."""
