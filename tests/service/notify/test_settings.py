import pytest

from service.config import Settings, SetupError


@pytest.mark.parametrize("url", ["https://play.example", "http://[::1]:8000", "https://a.b/games"])
def test_the_public_url_loses_only_its_last_slash(url):
    assert Settings.from_environment({"CONCHE_PUBLIC_URL": f"{url}/"}).public_url == url


@pytest.mark.parametrize(
    "url", ["play.example", "ftp://a.b", "https://u:p@a.b", "https://a.b/?x", "https://a.b/|>"]
)
def test_a_public_url_that_cannot_start_a_link_is_refused(url):
    with pytest.raises(SetupError, match="CONCHE_PUBLIC_URL"):
        Settings.from_environment({"CONCHE_PUBLIC_URL": url})


@pytest.mark.parametrize(("value", "allowed"), [("", False), ("0", False), ("1", True)])
def test_only_a_1_lets_webhooks_reach_private_addresses(value, allowed):
    settings = Settings.from_environment({"CONCHE_WEBHOOK_ALLOW_PRIVATE": value})
    assert settings.webhook_allow_private is allowed
