"""The Flask application."""

from functools import partial

from flask import Flask, Response
from flask_cors import CORS
from werkzeug.exceptions import default_exceptions

from service.api import docs, web
from service.api.compression import compressed
from service.api.problems import MEDIA_TYPE, problem_for
from service.api.routes import audit, games, health, matches, players, streams, webhooks
from service.bootstrap import Services

ROUTES = (
    players.routes,
    games.routes,
    matches.routes,
    streams.routes,
    webhooks.routes,
    audit.routes,
    health.routes,
)


def create_app(services: Services) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Otherwise a doubled slash gets a redirect with a page of HTML.
    app.url_map.merge_slashes = False
    for routes in ROUTES:
        for operation in routes.operations:
            app.add_url_rule(
                operation.path.replace("{", "<").replace("}", ">"),
                operation.route.__name__,
                partial(operation.serve, services),
                methods=[operation.method],
            )
    app.register_blueprint(docs.blueprint)
    app.register_blueprint(web.blueprint)
    app.register_error_handler(Exception, problem_for)
    app.after_request(compressed)
    # Any origin is safe: a token travels in a header that a page must set itself, never a cookie.
    CORS(
        app,
        send_wildcard=True,
        expose_headers=["ETag", "Idempotent-Replayed", "Location", "Retry-After"],
        max_age=86400,
    )
    # Flask runs these from the last to the first.
    app.after_request(_guard)
    return app


def _guard(response: Response) -> Response:
    if response.status_code >= 400 and response.mimetype != MEDIA_TYPE:
        # A file's failed precondition is a status set on the file, and never an exception.
        response.close()
        response = problem_for(default_exceptions[response.status_code]())
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
