"""Tables, word lists and text as people save them, and finding words in a corpus."""
