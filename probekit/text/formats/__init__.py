"""The built-in formats of running text. Each is a module that meets the protocol `Format`."""
