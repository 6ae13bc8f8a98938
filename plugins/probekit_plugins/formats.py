"""The built-in formats of running text, in the order in which they are tried."""

from importlib import import_module

from probekit import Component


def _format(name: str, module: str, summary: str) -> Component:
    return Component("format", name, lambda: import_module(f"probekit.text.formats.{module}"), summary)


COMPONENTS = [
    _format("docx", "word_files", "Word files"),
    _format("tei", "tei", "TEI, plain or annotated"),
    _format("page", "page_xml", "PAGE XML, from Transkribus or OCR-D"),
    _format("elan", "elan", "ELAN's annotations"),
    _format("chat", "chat", "Transcripts of CHILDES and TalkBank"),
    _format("html", "web_pages", "Web pages"),
    _format("subtitles", "subtitles", "SRT, WebVTT and other subtitles"),
    _format("conllu", "conllu", "CoNLL-U, with its own lemmas and tags"),
    _format("vertical", "vertical", "A token on each line"),
    _format("tagged", "tagged", "word_TAG or word/TAG"),
    _format("xml", "xml_files", "Other XML that holds running text once"),
    _format("numbered", "numbered", "Numbered lines, as in the Leipzig corpora"),
    _format("coha", "coha", "The text files of COHA and COCA"),
    _format("concordance", "concordance", "Left context, node and right context"),
    _format("documents", "documents", "A table with a document in each row"),
    _format("gutenberg", "gutenberg", "Project Gutenberg's books"),
    _format("plain", "plain", "Prose"),
]
