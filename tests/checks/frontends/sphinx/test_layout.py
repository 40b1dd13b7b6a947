from itertools import combinations

from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lemmata.checks.frontends.sphinx import layout

NAMES = "abcdefgh"


def test_implied_and_circular_edges_are_dropped():
    assert layout.transitive_reduction(map(tuple, ["ac", "ab", "bc", "ca", "aa", "ab"])) == [
        ("a", "b"),
        ("b", "c"),
    ]


@seed(0)
@settings(database=None, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=16))
def test_arrows_run_rightward_and_boxes_do_not_overlap(edges):
    edges, heights = layout.transitive_reduction(edges), {name: 20 + 5 * k for k, name in enumerate(NAMES)}
    parts = [layout.arrange(heights, part) for part in layout.components(NAMES, edges)]
    assert sorted(edge for part in parts for edge in part.routes) == sorted(edges)
    for part in parts:
        for (tail, head), route in part.routes.items():
            assert (route[0], route[-1]) == (part.places[tail], part.places[head])
            assert route[0][0] < route[-1][0]
        for (a, (i, y)), (b, (j, z)) in combinations(part.places.items(), 2):
            assert i != j or abs(y - z) >= (heights[a] + heights[b]) / 2
