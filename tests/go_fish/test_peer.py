from blindhand.bench.peer import Deal, compare
from blindhand.openspiel.states import from_openspiel


def test_both_systems_start_from_the_same_hands():
    for seed in range(20):
        dealt = Deal(3, seed)
        assert from_openspiel(dealt.state).hands == dealt.position.hands


def test_both_systems_count_the_same_batch():
    dealt = Deal(2, seed=1)
    batches = dealt.our_playouts, dealt.their_playouts, dealt.our_search, dealt.their_search
    assert [batch(1) for batch in batches] == [5000] * 4


def test_even_the_shortest_comparison_covers_both_kinds_of_work():
    comparisons = compare(players=2, seconds=0)
    assert [each.kind for each in comparisons] == ["random_playout", "plain_search"]
    assert all(each.ratio > 0 for each in comparisons)
