"""The `Cost` type: the tokens, dollars and time that requests used."""

from msgspec import Struct


class Cost(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = 0.0
    """An estimate from list prices. None if the price is unknown."""
    seconds: float = 0.0

    def __add__(self, other: "Cost") -> "Cost":
        dollars = None if self.dollars is None or other.dollars is None else self.dollars + other.dollars
        tokens = self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        return Cost(*tokens, dollars, self.seconds + other.seconds)
