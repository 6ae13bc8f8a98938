"""How well encoders know word senses, at every layer."""
