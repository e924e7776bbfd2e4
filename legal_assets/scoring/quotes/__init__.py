"""Quotations: finding them in an answer, and looking them up in documents."""

from legal_assets.scoring.quotes.finding import Quotation, quotations_in
from legal_assets.scoring.quotes.lookup import Difference, Lookup, QuoteStatus, in_words, look_up

__all__ = ["Difference", "Lookup", "Quotation", "QuoteStatus", "in_words", "look_up", "quotations_in"]
