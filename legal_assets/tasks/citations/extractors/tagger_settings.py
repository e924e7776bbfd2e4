"""The settings of a token classifier."""

from pydantic import Field

from legal_assets.models.base import Settings


class TokenClassifierSettings(Settings):
    revision: str | None = None
    # The citation type of each of the model's entities, such as {"STATUTE": "law"}. Other entities are dropped.
    labels: dict[str, str] = Field(default_factory=dict)
    # Tokens in a window, and how many of them the next window shares.
    max_length: int | None = Field(None, ge=16)
    overlap: int = Field(128, ge=0)
    batch_size: int = Field(8, ge=1)
