"""Words and sentences in many languages: their boundaries, their lemmas, and matching them."""
