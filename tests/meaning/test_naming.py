import pytest

from probekit.meaning.naming.definitions import Match
from probekit.meaning.naming.sense_names import inventory_name, names
from probekit.protocols import Definition
from support import marked

CORRECT = Definition(
    "a", "free from error; especially conforming to fact", (), ["correct", "just"], ["wrong"]
)
FAIR = Definition("b", "in conformance with justice", (), ["just"])
USAGES = [marked(f"It is «right», number {number}.") for number in range(5)]
OFFERED = {"wrong": "wrong", "just": "just", "correct": "correct", "good": "best", "proper": "proper"}


def named(*chances, definition=CORRECT, usages=USAGES):
    matches = [Match(definition, chance) for chance in chances]
    return names([usages] * len(chances), matches, [OFFERED] * len(chances), [CORRECT, FAIR], "en")


def test_a_sure_definition_names_one_sense_with_a_synonym_that_no_other_shares():
    assert named(0.6, 0.9) == [["just", "correct"], ["correct", "free from error"]]


def test_an_unsure_definition_names_nothing_and_the_entry_s_synonyms_are_preferred():
    assert named(0.3) == [["just", "correct"]]


def test_an_antonym_is_no_name():
    assert names([USAGES], [None], [{"wrong": "wrong", "good": "best"}], [CORRECT], "en") == [["best"]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("an empty area (usually bounded)", "empty area"),
        ("(law) a right or legal share of something; an involvement", "right or legal share of something"),
        ("require as useful, just, or proper", "require as useful"),
        ("a set of data arranged in rows and in columns of cells", "set of data arranged in rows…"),
    ],
)
def test_a_gloss_is_cut_short(text, name):
    assert named(1, definition=Definition("c", text)) == [[name]]


def test_a_phrase_that_is_typical_of_one_sense_ends_its_name():
    rates = [marked(f"The «interest» rates of {year} fell.") for year in range(4)]
    both = [marked(f"A great «interest» in {year}.") for year in range(3)]
    assert names([rates + both, both], [None, None], [{"tax": "tax"}, {}], [], "en") == [
        ["tax", "interest rates"],
        [],
    ]


def test_an_inventory_s_name_keeps_a_comma_and_is_never_taken_or_missing():
    assert inventory_name(["a, b", "c", "d", "e"], 1, []) == "a, b / c / d"
    assert inventory_name(["Shore"], 2, ["shore", "Sense 2"]) == "sense 3"
    assert [inventory_name(words, 1, []) for words in ([], ["NA"])] == ["sense 1"] * 2
