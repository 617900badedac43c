"""The two ways in which a file fails. Their codes are listed in docs/audit.md."""


class Finding(Exception):
    def __init__(self, code: str, detail: str, version: int | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.version = version
        """The entry at fault, if one is."""

    def __str__(self) -> str:
        return self.detail if self.version is None else f"entry {self.version}: {self.detail}"


class Unreadable(Finding):
    """It is not a whole export that this release can read, so nothing is known of the match."""


class Unsound(Finding):
    """It is an export, and it is not the true record of a fair match."""
