"""Typed values, such as dates, amounts and names: reading them from text, and comparing them by meaning."""

from legal_assets.scoring.values.dates import AmbiguousDateError, DateOrder, order_shown_by
from legal_assets.scoring.values.types import (
    Notation,
    ValueType,
    is_absent,
    likely_type,
    read_value,
    same_value,
    says_yes,
)
from legal_assets.scoring.values.words import UnreadableError

__all__ = [
    "AmbiguousDateError",
    "DateOrder",
    "Notation",
    "UnreadableError",
    "ValueType",
    "is_absent",
    "likely_type",
    "order_shown_by",
    "read_value",
    "same_value",
    "says_yes",
]
