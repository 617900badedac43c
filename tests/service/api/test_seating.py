import pytest

from tests.harness import ME, OPEN, bot, invite, seated


def test_a_new_match_is_private_and_shows_its_seats(conche):
    ada, ben = conche.sign_up(), conche.sign_up("Ben")
    body = {"game": "chocolatiers", "seats": [ME, OPEN, {"kind": "bot"}, invite(ben)]}
    response = ada.send("POST", "/v1/matches", body)
    match = response.json
    assert (match["status"], match["version"], match["visibility"]) == ("open", 1, "private")
    assert match["seats"] == [
        {"seat": 0, "kind": "player", "player": {"id": ada.id, "name": "Ada"}},
        {"seat": 1, "kind": "open"},
        {"seat": 2, "kind": "bot", "level": "medium"},
        {"seat": 3, "kind": "invite", "player": {"id": ben.id, "name": "Ben"}},
    ]
    assert ada.get(response.headers["Location"]) == match


def test_a_private_match_looks_like_no_match_until_its_code_is_given(conche):
    ada, eve = conche.sign_up(), conche.sign_up("Eve")
    match = ada.create(ME, OPEN)
    missing = {"id": "m_" + "a" * 20, "version": 1}
    for attempt in (
        lambda m: eve.view(m, expect=404),
        lambda m: conche.nobody.view(m, "/events", expect=404),
        lambda m: eve.join({"id": m["id"]}, expect=404),
        lambda m: eve.join({**m, "invite_code": "wröng"}, expect=404),
        lambda m: eve.command(m, "match.abort", expect=404),
    ):
        assert attempt(match) == attempt(missing)
    joined = eve.join({**match, "invite_code": f" {match['invite_code'].upper()}\n"})
    assert (joined["you"], joined["status"], joined["invite_code"]) == (1, "active", None)


def test_only_the_creator_and_the_seated_get_the_invite_code(conche):
    ada, ben, cy = (conche.sign_up(name) for name in ("Ada", "Ben", "Cy"))
    match = ada.create(OPEN, OPEN, invite(cy), visibility="public")
    assert match["you"] is None
    assert ben.view(match)["invite_code"] is cy.view(match)["invite_code"] is None
    assert ben.join({"id": match["id"]})["invite_code"] == match["invite_code"] is not None


def test_an_invited_player_sees_the_match_and_joins_without_a_code(conche):
    ada, ben = conche.sign_up(), conche.sign_up("Ben")
    match = ada.create(ME, invite(ben))
    conche.sign_up("Eve").join(match, expect=(409, "match_full"))
    (listed,) = ben.get("/v1/me/matches")["items"]
    assert ben.view(listed)["you"] is None
    assert ben.join(listed)["status"] == "active"


def test_declining_or_leaving_gives_up_the_sight_of_a_private_match(conche):
    ada, ben = conche.sign_up(), conche.sign_up("Ben")
    match = ada.create(ME, invite(ben), OPEN)
    ben.command(match, "match.decline")
    ben.view(match, expect=404)
    ben.command(ben.join(match), "match.leave")
    ben.view(match, expect=404)
    assert ben.get("/v1/me/matches")["items"] == []
    assert [seat["kind"] for seat in ada.view(match)["seats"]] == ["player", "open", "open"]


def test_a_player_holds_one_seat_at_most(conche):
    ada = conche.sign_up()
    ada.create(ME, ME, expect=(422, "already_seated"))
    ada.create(ME, invite(ada), expect=(422, "already_seated"))
    ada.join(ada.create(ME, OPEN), expect=(422, "already_seated"))


def test_a_started_match_is_full(conche):
    match, *_ = seated(conche)
    conche.sign_up("Eve").join(match, expect=(409, "match_full"))


@pytest.mark.parametrize(
    ("seats", "details", "code"),
    [
        ([ME, {"kind": "invite", "player": "p_" + "a" * 20}], {}, "unknown_player"),
        ([ME, {"kind": "invite", "player": "{x}*"}], {}, "unknown_player"),
        ([ME, bot()], {"options": {"first_seat": 2}}, "no_such_seat"),
        ([ME, bot()], {"options": {"first_seat": -(2**60)}}, "no_such_seat"),
    ],
)
def test_a_table_that_cannot_be_is_refused_and_leaves_nothing(conche, seats, details, code):
    ada = conche.sign_up()
    before = conche.contents()
    ada.create(*seats, **details, key="k", expect=(422, code))
    assert conche.contents() == before


def test_the_creator_can_call_off_a_table_of_bots(conche):
    ada = conche.sign_up()
    match = ada.create(bot(), bot())
    assert ada.command(match, "match.abort")["match"]["status"] == "aborted"
    conche.work()
    assert ada.view(match)["version"] == 2
