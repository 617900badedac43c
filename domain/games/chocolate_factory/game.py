"""Charlie and the Chocolate Factory, as the catalog knows it."""

from domain.bots.levels import Level
from domain.game import Game, declared_in
from domain.games.chocolate_factory import commands, easy, events, medium
from domain.games.chocolate_factory.components import COMPONENTS
from domain.games.chocolate_factory.decide import decide
from domain.games.chocolate_factory.drawing import draw
from domain.games.chocolate_factory.evolve import evolve
from domain.games.chocolate_factory.hard import bot as hard
from domain.games.chocolate_factory.imagine import imagine
from domain.games.chocolate_factory.legal import legal
from domain.games.chocolate_factory.scoring import Breakdown, score
from domain.games.chocolate_factory.state import Options, State, census, new_state
from domain.games.chocolate_factory.turn import set_up
from domain.games.chocolate_factory.view import View, describe
from domain.records import Command, Event

CHOCOLATE_FACTORY: Game[State, View] = Game(
    id="chocolate_factory",
    rules_version=1,
    name="Charlie and the Chocolate Factory",
    summary="Race down the river for six candies, without being greedy.",
    package="domain.games.chocolate_factory",
    components=COMPONENTS,
    options=Options,
    commands=declared_in(commands, Command),
    events=declared_in(events, Event),
    view=View,
    breakdown=Breakdown,
    new_state=new_state,
    set_up=set_up,
    decide=decide,
    evolve=evolve,
    legal=legal,
    describe=describe,
    score=score,
    imagine=imagine,
    census=census,
    draw=draw,
    bots={Level.EASY: easy.choose, Level.MEDIUM: medium.choose, Level.HARD: hard.choose},
)
