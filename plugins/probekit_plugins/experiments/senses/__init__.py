"""Each word's usages, grouped into senses."""
