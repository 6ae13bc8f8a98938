"""The user's running text, in any format, searched in memory that does not follow its size."""

from probekit_plugins.corpora.text.corpus import RunningText

__all__ = ["RunningText"]
