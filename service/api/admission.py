"""Who is calling, and whether they are within their rate."""

from collections.abc import Sequence
from wsgiref.types import WSGIEnvironment

from service.accounts.caller import NOBODY, Caller, Unauthenticated
from service.api import reading
from service.bootstrap import Services
from service.limits.addresses import client_address


def admit(services: Services, environ: WSGIEnvironment, company: Sequence[str] = ()) -> Caller:
    try:
        if (token := reading.bearer_token(environ)) is not None:
            # Before the token is looked up, so that a refusal costs the store nothing.
            if not services.accounts.is_operators(token):
                services.rates.request(f"token {token}")
            return services.accounts.identify(token, company)
    except Unauthenticated:
        # Otherwise each made-up token would bring a new allowance.
        services.rates.request(address_of(services, environ))
        raise
    services.rates.request(address_of(services, environ))
    return NOBODY


def address_of(services: Services, environ: WSGIEnvironment) -> str:
    return client_address(
        environ.get("REMOTE_ADDR", ""),
        environ.get("HTTP_X_FORWARDED_FOR", ""),
        services.settings.trusted_proxies,
    )
