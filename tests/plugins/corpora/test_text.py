import pytest

import probekit
from samples import running_text

GERMAN = """Das Bankett in der Bank war schön. Die Banken sind schon zu. Auf den Bänken sitzt niemand.
Die Banken sind schon zu. Er schloss das Schloss ab. Die Bank-Aktie fiel stark. Es ist scho\u0308n hier."""


def search(tmp_path, text, words, limit=50, seed=0, **options):
    (tmp_path / "text.txt").write_text(text, encoding="utf-8")
    return probekit.build("corpus", "text:text.txt", **options).component.search(words, limit, seed)


def forms(found):
    return {word: [usage.form for usage in hits.usages] for word, hits in found.items()}


def test_whole_words_by_lemma_without_duplicates(tmp_path):
    found = search(tmp_path, GERMAN, ["Bank", "schon", "schön", "Schloss"], language="de")
    assert forms(found) == {
        "Bank": ["Bank", "Banken", "Bänken"],
        "schon": ["schon"],
        "schön": ["schön", "scho\u0308n"],
        "Schloss": ["Schloss"],
    }
    assert found["Bank"].forms == {"Banken": 2, "Bank": 1, "Bänken": 1}
    assert found["Bank"].usages[0].start == 19


@pytest.mark.parametrize("options", [{"language": "de", "match": "form"}, {"language": "zu"}, {}])
def test_exact_forms(tmp_path, options):
    assert forms(search(tmp_path, GERMAN, ["bank"], **options)) == {"bank": ["Bank"]}


def test_the_user_s_own_forms_and_phrases(tmp_path):
    (tmp_path / "words.csv").write_text("word;forms\nBank;Bänken\nschon zu;\n", encoding="utf-8")
    found = search(tmp_path, GERMAN, None, language="de", word_list="words.csv")
    assert forms(found) == {"Bank": ["Bank", "Bänken"], "schon zu": ["schon zu"]}


def test_a_sample_follows_the_seed_and_not_the_order_or_the_list(tmp_path):
    def texts(lines, words, seed):
        return {
            u.text for u in search(tmp_path, "\n".join(lines), words, 10, seed, language="en")["bank"].usages
        }

    lines = running_text()
    assert len(texts(lines, ["bank"], 0)) == 10
    assert (
        texts(lines, ["bank"], 0)
        == texts(lines[::-1] * 2, ["kettle", "bank"], 0)
        != texts(lines, ["bank"], 1)
    )


def test_with_no_list_the_frequent_content_words(tmp_path):
    text = "\n".join(line.replace("in item", "that was with London") for line in running_text())
    assert list(search(tmp_path, text, None, language="en", frequent=2)) == ["bank", "kettle"]
