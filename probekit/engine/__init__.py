"""The machinery behind the public API. Plugins and programs do not import it."""
