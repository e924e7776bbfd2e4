"""Typed values, such as dates, amounts and names: reading them from text, and comparing them by meaning."""

from legal_assets.scoring.values.dates import DateOrder, first_ambiguous_date, order_shown_by
from legal_assets.scoring.values.types import (
    Notation,
    ValueType,
    is_absent,
    is_only_a_value,
    likely_type,
    read_value,
    same_value,
    says_yes,
)
from legal_assets.scoring.values.words import UnreadableError

__all__ = [
    "DateOrder",
    "Notation",
    "UnreadableError",
    "ValueType",
    "first_ambiguous_date",
    "is_absent",
    "is_only_a_value",
    "likely_type",
    "order_shown_by",
    "read_value",
    "same_value",
    "says_yes",
]
