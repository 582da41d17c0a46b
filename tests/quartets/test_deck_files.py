"""Decks as people keep them."""

import pytest

from blindhand.client import Engine, InvalidArgumentError
from tests.arena.helpers import run, run_json

SETS = {"Buns": ["Mr Bun, the Baker", "Mrs Bun"], "Chips": ["Mr Chip", "Mrs Chip"]}


def read(text):
    deck = Engine().load_components("quartetnary", text.encode()).quartets
    return {each.name: [card.name for card in each.cards] for each in deck.sets}


@pytest.mark.parametrize(
    "text",
    [
        'Set,Card\nBuns,"Mr Bun, the Baker"\nBuns,Mrs Bun\nChips,Mr Chip\nChips,Mrs Chip',
        "Buns\tMr Bun, the Baker\tMrs Bun\nChips\tMr Chip\tMrs Chip",
        "Deck: mine;;\n\nFamily;1;2\nBuns;Mr Bun, the Baker;Mrs Bun\nChips;Mr Chip;Mrs Chip",
        "Buns;Mr Bun, the Baker\n;Mrs Bun\nChips;Mr Chip\n;Mrs Chip",
        "Card;Note;Set\nMr Bun, the Baker;;Buns\nMr Chip;x;Chips\nMrs Bun;;buns\nMrs Chip;;Chips",
        "Set;1;2;Notes\nBuns;Mr Bun, the Baker;Mrs Bun;x\nChips;Mr Chip;Mrs Chip;y",
        "Set;Cards\nBuns;Mr Bun, the Baker;Mrs Bun\nChips;Mr Chip;Mrs Chip",
    ],
)
def test_a_spreadsheet_is_a_deck(text):
    assert read(text) == SETS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,1,old\na,2,new\nb,3,old\nb,4,new", "line 2: 'a' has several rows"),
        ("a,1,2\nb,3,4\nMade in 1999", "line 3: 'Made in 1999' has no card"),
        ("Raven\nRook", "it has one column"),
        ("a,1,2\nb,3,4\nc,5", r"not 1 \(in 'c'\)"),
        ("set:\n- {id: a, name: b}\n- {id: c, name: d}", "did you mean 'sets'"),
        ("sets:\n- id: a\n  name: Hit # 1", "reads '# 1' as a comment"),
        ("sets:\n- id: é\n  name: Channel #five\r\n- id: b", "reads '#five' as a comment"),
        ("sets:\n- id: a\n  cards:\n  - Hit # 1", "reads '# 1' as a comment"),
        ("sets:\n- id: a\n  name: !Kung people", "line 3: YAML reads '!Kung' as a tag"),
        ("sets:\n- id: a\n  cards: [&Co Ltd, b]", "reads '&Co' as an anchor"),
    ],
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        read(text)


def test_check_lists_what_it_read(tmp_path):
    file = tmp_path / "families.yaml"
    file.write_text("name: x\nsets:\n- {id: bun, cards: [Mr Bun, the Baker, Mrs Bun]}\n- chip")
    assert (
        "2 sets of 3 cards:\n  bun: Mr Bun | the Baker |"
        in run("check", "quartetnary", file).stdout
    )


def test_a_spreadsheets_deck_is_named_after_its_file(tmp_path):
    (file := tmp_path / "birds.csv").write_text("Crows,Rook,Jay\nOwls,Barn,Tawny")
    assert run_json("check", "quartetnary", file)["name"] == "birds"
