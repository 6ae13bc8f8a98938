"""Frequencies from the wordfreq package (Speer, 2022)."""

from importlib.metadata import version

from probekit import Provenance, Unavailable
from probekit.tokens import fold
from probekit_plugins.citations import cited


class WordFreq:
    _version: str | None = None

    citations = cited("speer2022")

    def provenance(self) -> Provenance:
        return Provenance(version=self._version)

    def source(self, language: str | None) -> str:
        import wordfreq

        if (language or "en") not in wordfreq.available_languages():
            raise Unavailable(f"wordfreq has no '{language}'. Give your own frequencies as counts:FILE.")
        self._version = f"wordfreq {version('wordfreq')}"
        return f"{self._version} ({language or 'en'})"

    def frequency(self, word: str, language: str | None) -> float | None:
        import wordfreq

        if language in ("zh", "ja", "ko"):
            # `word_frequency` would cut the word up first, with packages that are not installed.
            listed = wordfreq.get_frequency_dict(language)
            return listed.get(fold(word)) or (
                listed.get(word.removesuffix("다")) if language == "ko" else None
            )
        return wordfreq.word_frequency(word.replace("_", " "), language or "en") or None
