"""The home's `cluster.yaml`. While it is there, models are asked by workers."""

import os
import re
from enum import StrEnum
from importlib.util import find_spec
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.engine.home_settings import read_settings
from legal_assets.store.presence import Presence

FILE_NAME = "cluster.yaml"


class Queue(StrEnum):
    CPU = "cpu"
    GPU = "gpu"

    def workers(self, home: Home) -> Presence:
        return Presence(home, f"workers-{self}")

    def name_at_broker(self, home: Home) -> str:
        """On a broker that homes share, a worker must not take a call that only another home's worker can serve."""
        return f"{self}-{fingerprint(home.root)[:12]}"


class ClusterSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # Redis, as the broker. `${NAME}` is read from the environment.
    broker: str = Field(pattern=r"^(rediss?://|\$\{)")
    # These answer faster than a request reaches a worker.
    local_backends: list[str] = ["baseline", "predictions", "python", "refex"]
    # How long a run waits when all workers of its queue have died.
    wait_seconds: float = Field(default=120, ge=0)

    def reachable_broker(self) -> str:
        """The broker's address, once it is known to answer."""
        if not all(map(find_spec, ("celery", "redis"))):
            raise ConfigError(f"{FILE_NAME} asks for workers. Install legal-assets with its extra 'cluster'.")
        import redis

        url = os.path.expandvars(self.broker)
        if unset := re.search(r"\$\{(\w+)\}", url):
            raise ConfigError(f"The broker in {FILE_NAME} needs the variable {unset[1]}, which is not set.")
        try:
            with redis.Redis.from_url(url, socket_connect_timeout=10, socket_timeout=10) as client:
                client.ping()
        except ValueError:
            raise ConfigError(f"The broker in {FILE_NAME} must look like redis://HOST:6379/0.") from None
        except redis.RedisError as error:
            place = urlsplit(url).netloc.rpartition("@")[2]
            raise ConfigError(f"The broker at {place}, named in {FILE_NAME}, cannot be used: {error}") from None
        return url


def cluster_settings(home: Home) -> ClusterSettings | None:
    return read_settings(home, FILE_NAME, ClusterSettings)
