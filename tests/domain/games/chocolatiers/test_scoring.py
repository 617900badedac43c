import textwrap

from domain.games.chocolatiers.components import TILE, Quadrant, Tile
from domain.games.chocolatiers.display import Display
from domain.games.chocolatiers.drawing import draw_display
from domain.games.chocolatiers.scoring import Groups, scores
from domain.games.chocolatiers.view import Group, largest_groups, placed_tiles
from domain.match.result import rank
from tests.domain.games.chocolatiers.positions import GAME, M, N, Position, R, T, V, draw

EXAMPLE = """
    T N | M M | N .
    T * | * N | . R
    ----+-----+----
    T M | . N | R M
    . . | N V | R M
"""


def table(*displays, first_card=None):
    state = Position(len(displays)).state
    state.first_card = first_card
    for player, display in zip(state.players, displays, strict=True):
        player.display = display
    return state


def test_a_wild_joins_two_runs_of_raspberry():
    apart = draw("""
        R R | . R
        T . | M R
    """)
    joined = draw("""
        R R | * R
        T . | M R
    """)
    assert (apart.largest_groups[R], joined.largest_groups[R]) == (2, 5)


def test_chocolates_connect_across_edges_and_never_diagonally():
    display = draw("""
        T M | M .
        M T | M T
        ----+----
        . . | M M
        . . | T .
    """)
    assert (display.largest_groups[T], display.largest_groups[M]) == (1, 5)


def test_opposite_edges_of_the_grid_do_not_touch():
    truffles = Tile("drawn", (T, T, T, T), 0)
    display = Display().with_tile(truffles, 0, 2, 0).with_tile(truffles, 0, -2, 0)
    assert display.largest_groups[T] == 4


def test_wilds_chain_and_serve_every_flavor_that_they_touch():
    display = draw("""
        T * | * T
        . M | . V
    """)
    assert display.largest_groups == (4, 0, 0, 3, 0, 1)


def test_a_covered_chocolate_stops_counting_and_the_tile_keeps_its_points():
    display = Display().with_tile(TILE["t13"], 0, 0, 0)
    covered = display.with_wild(0, 0, Quadrant.NE)
    assert (display.largest_groups[V], covered.largest_groups[V]) == (1, 0)
    assert (covered.largest_groups[N], covered.points) == (3, 4)


def test_the_published_example_scores_37():
    display = Display()
    layout = [("t19", 2), ("t21", 2), ("t02", 0), ("t03", 0), ("t13", 1), ("t27", 3)]
    for place, (tile, rotation) in enumerate(layout):
        display = display.with_tile(TILE[tile], *divmod(place, 3), rotation)
    display = display.with_wild(0, 0, Quadrant.SE).with_wild(0, 1, Quadrant.SW)
    assert draw_display(placed_tiles(display)) == textwrap.dedent(EXAMPLE).strip().splitlines()
    rival = draw("""
        T T | T R | R V
        T T | T R | . V
    """)
    score = scores(table(display, rival, first_card=0))[0]
    assert score.largest_groups == Groups(5, 5, 2, 5, 0, 1)
    assert score.flavor_cards == (N, M)
    assert (score.tile_points, score.flavor_points, score.first_points) == (25, 7, 4)
    assert (score.wild_points, score.total) == (1, 37)


def test_on_a_tie_nobody_gets_the_flavors_card():
    state = table(draw("T T\nM ."), draw("T T\n. ."), draw("T .\n. ."))
    assert [score.flavor_cards for score in scores(state)] == [(M,), (), ()]


def ranks_at_equal_scores(state):
    for player, score in zip(state.players, scores(state), strict=True):
        player.seat_points = 20 - score.total
    return rank(GAME.score(state)[0])


def test_a_tie_goes_to_more_scoring_cards_and_first_counts():
    one_card, two_cards = draw("T .\n. ."), draw("V .\n. M")
    assert ranks_at_equal_scores(table(one_card, two_cards)) == (2, 1)
    assert ranks_at_equal_scores(table(one_card, two_cards, first_card=0)) == (1, 1)


def test_points_come_before_scoring_cards():
    state = table(Display().with_tile(TILE["t19"], 0, 0, 0), draw("V .\nB M"))
    assert rank(GAME.score(state)[0]) == (1, 2)


def test_the_view_says_which_quadrants_make_each_largest_group():
    display = draw("""
        R R | * R
        T . | M .
        ----+----
        R . |
        . T |
    """)
    assert largest_groups(display) == (
        Group(T, (3,)),
        Group(R, (0, 1, 4, 5)),
        Group(M, (4, 7)),
    )
