"""The catalog."""

from operator import itemgetter

from domain.catalog import GAMES
from domain.codec import Json, encode, wire_name
from domain.errors import NotFound
from domain.game import AnyGame
from domain.phrases import listed
from domain.records import declarations
from service.api.operation import Call, Routes, Token, paged
from service.api.schemas import games as schemas

routes = Routes("games", "The games on offer.")


@routes(
    "GET", "/games", token=Token.OPTIONAL, query=schemas.GameQuery, responds=schemas.GameSummaryPage
)
def list_games(call: Call) -> Json:
    """List the games"""
    return paged([_summary(game) for game in GAMES.values()], itemgetter("id"), call.query)


@routes(
    "GET",
    "/games/{game_id}",
    token=Token.OPTIONAL,
    responds=schemas.Game,
    refusals={404: "`game_not_found`."},
    etag=True,
)
def get_game(call: Call, game_id: str) -> Json:
    """Get a game's rules, components and options"""
    game = GAMES.get(game_id)
    if game is None:
        raise NotFound("game_not_found", f"There is no such game. Try {listed(GAMES, 'or')}.")
    options = [
        {
            "name": option.name,
            "kind": "boolean" if option.hint is bool else "integer",
            "default": option.default,
            "description": option.doc,
        }
        for option in declarations(game.options)
    ]
    return {
        **_summary(game),
        "rules": game.rules_text(),
        "options": options,
        "components": encode(game.components),
    }


def _summary(game: AnyGame) -> Json:
    return {
        "id": game.id,
        "name": game.name,
        "summary": game.summary,
        "rules_version": game.rules_version,
        "min_players": game.table_sizes[0],
        "max_players": game.table_sizes[-1],
        "bot_levels": [wire_name(level) for level in game.bots],
    }
