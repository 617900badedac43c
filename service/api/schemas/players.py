"""Players and tokens."""

from marshmallow import fields

from service.api.schemas.fields import Flag, Label, Request, Response, about
from service.api.schemas.pages import page_of, page_query

_SECRET = "Send it as `Authorization: Bearer <token>`. It is shown this once."


class PlayerName(Request):
    """What a player wants to be called."""

    name = Label(**about("Any visible text on one line. It need not be unique."))

    example = {"name": "Ada"}


class Player(Response):
    """A person."""

    id = fields.String(**about("The player's id. Others invite them by it."))
    name = fields.String(**about("Their name. Show it as text, never as markup."))


class NewPlayer(Player):
    """A person who has just signed up."""

    token = fields.String(**about(_SECRET))


class TokenRequest(Request):
    """A token for another device."""

    label = Label(**about("Which device it is for.", null=True, load_default=None))

    example = {"label": "Phone"}


class Token(Response):
    """One device's access."""

    id = fields.String(**about("The token's id, by which it can be revoked."))
    label = fields.String(**about("Which device it is for.", null=True))
    created_at = fields.DateTime(**about("When it was made."))
    current = Flag(**about("Whether this request was made with it."))


class NewToken(Token):
    """A token that has just been made."""

    token = fields.String(**about(_SECRET))


TokenPage = page_of(Token)
TokenQuery = page_query("[0-9]{17}-t_[a-z2-7]{20}")
