"""Which server stands behind a model's name, and what it has shown of itself."""

from dataclasses import replace

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.models.base import Identity
from legal_assets.models.openai.dialect import Dialect
from legal_assets.models.openai.dispatch import Throttle
from legal_assets.models.openai.endpoint import OPENAI_URL, given_url, server_address
from legal_assets.models.openai.settings import ServerSettings
from legal_assets.store.response_cache import ResponseCache

# Earlier releases stored replies under an identity with no server in it. This note has the address of each such one.
_OWNERS = "servers"
# For each model's name, the address of its last run.
_LATEST = "latest-servers"


class Server:
    """It outlasts one call of `answer`."""

    def __init__(self, home: Home, name: str, settings: ServerSettings, model: Identity) -> None:
        self._home, self._name, self._key = home, name, fingerprint(model)
        owner = home.recall(_OWNERS).get(self._key)
        self._latest = home.recall(_LATEST).get(name) or owner
        self.given = given_url(settings)
        # A command such as `status` is often typed without OPENAI_BASE_URL, and then means the server of the last run.
        self.address = server_address(settings.moved_from or self.given or self._latest or OPENAI_URL)
        self._is_owner = server_address(owner) == self.address if owner else ResponseCache(home, self._key).count() > 0
        # Only a hash of the address, because identities go into reports and exports.
        with_server = replace(model, settings={**model.settings, "server": fingerprint(self.address)[:12]})
        self.identity = model if self._is_owner else with_server
        self.dialect = Dialect()
        self.throttle = Throttle(settings.concurrency)
        # llama.cpp has a cache for each slot, so requests that run side by side each compute their prefix.
        self.caches_by_slot = False

    def refuse_unnamed(self) -> None:
        """Or else OpenAI would get the prompts that were meant for another server, and its replies join that one's."""
        if not self.given and self.address != OPENAI_URL:
            raise ConfigError(
                f"{self._name} was last asked at {self.address}, and no address is given now. "
                f"Set OPENAI_BASE_URL to that, or to {OPENAI_URL} for OpenAI."
            )

    def change_of_address(self) -> list[str]:
        if not self._latest or server_address(self._latest) == self.address:
            return []
        return [
            f"its last run asked {self._latest}, so those replies are not used for {self.address}. "
            f"If the server only moved, give the model the setting `moved_from: {self._latest}` in models.yaml."
        ]

    def note_as_latest(self) -> None:
        with self._home.editing(_LATEST) as addresses:
            addresses[self._name] = self.address

    def note_as_answering(self) -> None:
        self.note_as_latest()
        if self._is_owner:
            with self._home.editing(_OWNERS) as addresses:
                addresses.setdefault(self._key, self.address)
