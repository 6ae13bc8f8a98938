import pytest

from probekit import ProbekitError
from probekit.language.targets import distinct
from probekit.readers.word_lists import read_targets


def read(tmp_path, content):
    (tmp_path / "words.txt").write_bytes(content.encode())
    return {target.word: target.forms for target in distinct(read_targets(tmp_path / "words.txt"), "en")}


@pytest.mark.parametrize(
    "content",
    [
        "Bank\nnull\nschön\n",
        "\ufeffBank \r\n\r\nnull\r\nschön\r\nbank",
        "Word\nBank\nnull\nschön\n",
        "My list of words\n\nword\nBank\nnull\nschön\n",
        "My list of words\n\nBank\nnull\nschön\n",
        "# nouns\nBank;;\nnull;;\n;;\nschön;;\n",
        "Targets\nnote;WORD\nx;Bank\n;null\ny;schön\n",
        "Bank, null, schön\n",
    ],
)
def test_lists_as_people_save_them(tmp_path, content):
    assert list(read(tmp_path, content)) == ["Bank", "null", "schön"]


def test_the_word_word_is_no_header_below_other_words(tmp_path):
    assert list(read(tmp_path, "bank\nword\ncell\n")) == ["bank", "word", "cell"]


@pytest.mark.parametrize("content", ["ice cream\nword\nbank", "ice cream\n\nword\nbank"])
def test_a_phrase_is_no_title(tmp_path, content):
    assert list(read(tmp_path, content)) == ["ice cream", "word", "bank"]


@pytest.mark.parametrize("content", ["bank,5\nword,3\nriver,2", "word,3\nriver,2", "a,b\nword,c\nd,e"])
def test_a_row_of_data_is_no_header(tmp_path, content):
    with pytest.raises(ProbekitError, match="several cells"):
        read(tmp_path, content)


def test_forms(tmp_path):
    words = read(tmp_path, 'word,forms\nBank,Banken Bänke\ntake place,"took place, takes place"\nZug,\n')
    assert words == {"Bank": ("Banken", "Bänke"), "take place": ("took place", "takes place"), "Zug": ()}


@pytest.mark.parametrize(
    ("content", "message"), [("\n\n", "0 words"), ("a,b\nc,d\n", "row 1 has several cells")]
)
def test_an_unclear_list_is_refused(tmp_path, content, message):
    with pytest.raises(ProbekitError, match=message):
        read(tmp_path, content)
