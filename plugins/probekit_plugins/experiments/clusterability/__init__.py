"""Word sense clusterability: section 7 of Garí Soler and Apidianaki (2021)."""
