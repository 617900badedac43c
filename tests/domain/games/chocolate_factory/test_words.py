"""Events as sentences, and the table as text."""

from domain.games.chocolate_factory import events
from domain.games.chocolate_factory.commands import Stay
from domain.games.chocolate_factory.components import Disk, Piece
from domain.match.narration import narrate
from tests.domain.games.chocolate_factory.positions import GAME, ROOM, F, G, Position, T, Z, seat


def who(number):
    return ("you", "Ada")[number]


SENTENCES = [
    (events.CandyTaken(1, 0, Z), "Ada took a Fizz Drop from you."),
    (events.CandyGiven(0, 1, T), "You gave Ada a Toffee Twist."),
    (events.CandyLocked(1, G), "Ada locked a Gum Marble."),
    (events.DieRolled(0, 4, (4,)), "You rolled a 4."),
    (events.TokenMoved(0, 4), "You moved to space 4."),
    (events.TokenMoved(0, 17), "You moved to the Nut Room on space 17."),
    (events.TokenMoved(0, 8), "You moved to the Oompa-Loompa spot on space 8."),
    (events.TokenMoved(0, 29), "You moved to the Great Glass Elevator."),
    (events.TokenStayed(1, 23), "Ada stayed in the TV Room."),
    (events.SpareReturned(1, F), "Ada put a spare Fudge Brick under the deck."),
    (events.DiskReturned(0, Disk.LOCK), "You put a lock disk under the stack."),
    (events.DiskReturned(1, Disk.LOCK), "Ada put a disk under the stack."),
    (events.DiskDrawn(0, Disk.GIVE_TAKE), "You drew a give/take disk."),
    (events.DiskDrawn(1, Disk.GIVE_TAKE), "Ada drew a disk."),
    (events.DiskMissed(1), "Ada found no disk left to draw."),
    (events.SparesShuffled(), "Everyone's spares were shuffled into the deck."),
    (events.CollectingStarted(1, Piece.ONE, 1), "Ada turned up a 1 and may draw up to 1 card."),
    (events.CandyDrawn(1, Z, events.Fate.KEPT), "Ada drew a Fizz Drop."),
    (events.CandyDrawn(1, Z, events.Fate.SPARE), "Ada drew one Fizz Drop too many."),
    (
        events.CandyDrawn(1, Z, events.Fate.UNDER_DECK),
        "Ada drew another Fizz Drop, which a lock sent under the deck.",
    ),
    (events.CollectingStopped(1), "Ada stopped collecting."),
    (events.PenaltyStarted(0, 11, 3), "Greed sent you to the Juicing Room."),
    (events.WonkaCalled(0, Piece.TWO), "You called for help, turned up a 2 and lost the turn."),
    (
        events.WonkaCalled(0, Piece.PORTRAIT),
        "You called for help, turned up Mr. Wonka's portrait and went free.",
    ),
    (events.GameEnded(events.Ending.ELEVATOR), "The Great Glass Elevator took off."),
    (
        events.GameEnded(events.Ending.ROUND_LIMIT),
        "Nobody reached the Elevator in 300 rounds, so play ended.",
    ),
]


def test_every_event_has_a_sentence_that_keeps_its_secrets():
    assert {type(event) for event, _ in SENTENCES} == set(GAME.events)
    assert [narrate(event, 0, who) for event, _ in SENTENCES] == [told for _, told in SENTENCES]


def test_the_drawing_shows_the_river_the_choice_and_each_players_holdings():
    position = Position(
        seat("ZT", locked="T", disks="gl", at=4), seat("RR", disks="l", at=17, penalty=2)
    )
    position.roll(2)
    assert GAME.draw(position.view(), who).splitlines()[:-2] == [
        "Round 1",
        "",
        "0   1   2   3   4   5   6   7   8   9   10  11  12  13  14",
        "S   ~   ~   ~   ~   R   ~   ~   o   ~   ~   R   ~   ~   o",
        "                A",
        "",
        "15  16  17  18  19  20  21  22  23  24  25  26  27  28  29",
        "~   ~   R   ~   ~   o   ~   ~   R   ~   ~   ~   ~   ~   E",
        "        B!",
        "",
        "Deck: 14   Disks: 12",
        "Rolled 2: move to 5 or 6",
        "",
        "you (token A): space 4",
        "  2 kinds: Fizz Drop, Toffee Twist (locked)",
        "  Spares: -   Disks: give/take, lock",
        "",
        "Ada (token B!): Rubbish Room, 2 turns to lose",
        "  1 kind: Rainbow Lolly",
        "  Spares: Rainbow Lolly   Disks: 1",
    ]


def test_the_drawing_shows_what_is_known_of_the_stacks_while_collecting():
    position = Position(seat(at=ROOM), deck="GF", pieces="2W1")
    position.play(Stay())
    drawing = GAME.draw(position.view(), who)
    assert "After 0 shuffled cards: Gum Marble, Fudge Brick," in drawing
    assert "Next Wonka pieces: portrait, 1," in drawing
    assert "Collecting: up to 2 more cards" in drawing
