"""Serves the busiest routes without Flask's request context, which costs an eighth of a command."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from service.api.operation import Operation
from service.api.problems import problem_for
from service.bootstrap import Services


class Shortcut:
    """Flask has the same operations, and answers all else that is asked of their paths."""

    def __init__(
        self, app: WSGIApplication, services: Services, operations: Iterable[Operation]
    ) -> None:
        self._app = app
        self._services = services
        self._routes = [
            (each.method, re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[a-z0-9_]+)", each.path)), each)
            for each in operations
            if each.hot
        ]

    def serves(self, method: str, path: str) -> bool:
        return any(method == own and shape.fullmatch(path) for own, shape, _ in self._routes)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        for method, path, operation in self._routes:
            if method == environ["REQUEST_METHOD"] and (at := path.fullmatch(environ["PATH_INFO"])):
                try:
                    response = operation.serve(self._services, environ, **at.groupdict())
                except Exception as error:
                    response = problem_for(environ, error)
                return response(environ, start_response)
        return self._app(environ, start_response)
