"""A real Dagster UI and daemon on loopback."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import httpx

from tests.support import ROOT, free_port, wait_for

_BACKFILL = """mutation($params: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $params) {
        __typename ... on LaunchBackfillSuccess { backfillId } ... on Error { message }
    }
}"""
_BACKFILL_STATUS = """query($id: String!) {
    partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } }
}"""
_COLOURS = """query($asset: String!) { assetNodeOrError(assetKey: {path: [$asset]}) { ... on AssetNode {
    partitionKeysByDimension { name partitionKeys }
    assetPartitionStatuses { ... on MultiPartitionStatuses { primaryDimensionName ranges {
        primaryDimStartKey primaryDimEndKey
        secondaryDim { ... on DefaultPartitionStatuses { materializedPartitions failedPartitions } }
    } } }
} } }"""
_SYNC = """query($asset: String!, $key: String) {
    assetNodeOrError(assetKey: {path: [$asset]}) { ... on AssetNode { staleStatus(partition: $key) } }
}"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    def ask(self, query, **variables):
        try:
            reply = httpx.post(f"{self.url}/graphql", json={"query": query, "variables": variables}, timeout=120)
        except httpx.TransportError:
            return {}
        assert "errors" not in reply.json(), reply.text
        return reply.json()["data"]

    def partitions_by_asset(self):
        nodes = self.ask("{ assetNodes { assetKey { path } partitionKeys } }").get("assetNodes", [])
        return {node["assetKey"]["path"][0]: node["partitionKeys"] for node in nodes}

    @cached_property
    def _repository(self):
        (repository,) = self.ask(
            "{ repositoriesOrError { ... on RepositoryConnection { nodes { name location { name } } } } }"
        )["repositoriesOrError"]["nodes"]
        return {"repositoryLocationName": repository["location"]["name"], "repositoryName": repository["name"]}

    def selector(self, **name):
        return self._repository | name

    def backfill(self, keys, assets):
        """Launch one, and return its final status."""
        params = {"partitionNames": keys, "assetSelection": [{"path": [asset]} for asset in assets]}
        launched = self.ask(_BACKFILL, params=params)["launchPartitionBackfill"]
        assert "backfillId" in launched, launched

        def ended():
            status = self.ask(_BACKFILL_STATUS, id=launched["backfillId"])["partitionBackfillOrError"]["status"]
            return status != "REQUESTED" and status

        return wait_for(ended, "the backfill")

    def colours(self, asset="metrics"):
        """The green and the failed keys, as the page of partitions gets them."""
        node = self.ask(_COLOURS, asset=asset)["assetNodeOrError"]
        statuses, green, failed = node["assetPartitionStatuses"], set(), set()
        primary = statuses["primaryDimensionName"]
        (keys,) = (each["partitionKeys"] for each in node["partitionKeysByDimension"] if each["name"] == primary)
        for its in statuses["ranges"]:
            for first in keys[keys.index(its["primaryDimStartKey"]) : keys.index(its["primaryDimEndKey"]) + 1]:
                for found, name in ((green, "materializedPartitions"), (failed, "failedPartitions")):
                    pairs = ((first, second) for second in its["secondaryDim"][name])
                    found |= {"|".join(pair if primary == "model" else pair[::-1]) for pair in pairs}
        return green, failed

    def sync(self, asset, key=None):
        """FRESH, MISSING, or STALE, which the UI calls unsynced."""
        return self.ask(_SYNC, asset=asset, key=key)["assetNodeOrError"]["staleStatus"]

    def switch_sensor(self, name, *, on):
        selector = self.selector(sensorName=name)
        if on:
            self.ask("mutation($s: SensorSelector!) { startSensor(sensorSelector: $s) { __typename } }", s=selector)
            return
        query = (
            "query($s: SensorSelector!) { sensorOrError(sensorSelector: $s) { ... on Sensor { sensorState { id } } } }"
        )
        state = self.ask(query, s=selector)["sensorOrError"]["sensorState"]
        self.ask("mutation($id: String!) { stopSensor(id: $id) { __typename } }", id=state["id"])


@contextmanager
def serving(command, environment, log):
    port = free_port()
    with log.open("a") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port)], env=environment, cwd=ROOT, stdout=output, stderr=output
        )
    try:
        server = Server(f"http://127.0.0.1:{port}", process)
        wait_for(lambda: process.poll() is not None or server.partitions_by_asset(), "the UI")
        assert process.poll() is None, log.read_text()
        yield server
    finally:
        process.terminate()
        process.wait(120)
