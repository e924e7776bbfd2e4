"""The letters of a choice's options."""

import string
from functools import cache
from itertools import count, islice, product


@cache
def option_letters(options: int) -> tuple[str, ...]:
    """A to Z, then AA, AB and so on."""
    spellings = (each for length in count(1) for each in product(string.ascii_uppercase, repeat=length))
    return tuple("".join(each) for each in islice(spellings, options))
