"""Which words changed meaning between periods or groups, and how."""
