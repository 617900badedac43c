"""How every Conche process writes its log."""

import logging


def configure_logging() -> None:
    logging.basicConfig(
        level=logging.WARNING,
        format="%(asctime)s %(levelname)s [%(process)d] %(message)s",
        datefmt="%Y-%m-%dT%H:%M:%S%z",
    )
