"""`compare`: whether one model is better than another."""

from legal_assets.analysis import comparison
from legal_assets.api.arguments import HomeArgument, Names, texts
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.home import Home
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.store.partitions import Selection
from legal_assets.store.reading import existing_store


def compare(
    a: str,
    b: str | None = None,
    *,
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    mode: int | None = None,
    modes: tuple[int, int] | None = None,
    home: HomeArgument = None,
) -> comparison.Comparison:
    """Test two models, or two context modes of one, on the items that both answered.

    Example:
        compare("openai:m", "openai:m+five").tasks[0].significant
    """
    if modes and mode is not None:
        raise ConfigError("Give --mode or --modes, not both.")
    if b is None and not modes:
        raise ConfigError("Name a second model, or two context modes with --modes.")
    mode_a, mode_b = modes or (mode, mode)
    sides = comparison.Side(a, mode_a), comparison.Side(b or a, mode_b)
    selection = Selection((), texts("tasks", tasks), split)
    return comparison.compare(existing_store(Home.locate(home)), *sides, selection, checked_protocol(protocol))


def checked_protocol(protocol: Protocol) -> Protocol:
    if protocol not in PROTOCOLS:
        raise unknown_name("protocol", protocol, PROTOCOLS)
    return protocol
