"""Reading a recipe, filling it in with a command's input, and building its components."""
