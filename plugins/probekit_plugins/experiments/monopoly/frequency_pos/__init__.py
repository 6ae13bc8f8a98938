"""SelfSim by frequency and part of speech: section 5 of Garí Soler and Apidianaki (2021)."""
