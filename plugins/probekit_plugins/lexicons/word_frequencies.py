"""Frequencies from the wordfreq package (Speer, 2022)."""

from importlib.metadata import version

from probekit import Unavailable


class WordFreq:
    def source(self, language: str | None) -> str:
        import wordfreq

        if (language or "en") not in wordfreq.available_languages():
            raise Unavailable(f"wordfreq has no '{language}'. Give your own frequencies as counts:FILE.")
        return f"wordfreq {version('wordfreq')} ({language or 'en'})"

    def frequency(self, word: str, language: str | None) -> float | None:
        import wordfreq

        return wordfreq.word_frequency(word.replace("_", " "), language or "en") or None
