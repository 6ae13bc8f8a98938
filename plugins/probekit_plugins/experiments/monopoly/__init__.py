"""The experiments of Garí Soler and Apidianaki (2021) on pools of sentences, and what only they need."""
