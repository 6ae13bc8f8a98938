"""The components that are used where the user names none. No other module of the core names one."""

from probekit.tokens import language_code

#: The corpora that open a table of usages, and text that is to be searched.
TABLE_CORPUS, TEXT_CORPUS = "file", "text"
#: Other corpora that are told the language, since their files do not give it.
TAKE_THE_LANGUAGE = ("wug",)
CLUSTERER, DICTIONARY = "merging", "wordnet"


def encoder_for(language: str) -> str:
    return "bert" if language_code(language) == "en" else "xlm-r"
