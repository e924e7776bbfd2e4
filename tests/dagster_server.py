"""A real Dagster UI and daemon on loopback."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from tests.support import ROOT, free_port, wait_for

_LAUNCH = """mutation($run: ExecutionParams!) {
    launchRun(executionParams: $run) { __typename ... on LaunchRunSuccess { run { id } } ... on Error { message } }
}"""


@dataclass
class Server:
    url: str

    def ask(self, query, **variables):
        try:
            reply = httpx.post(f"{self.url}/graphql", json={"query": query, "variables": variables}, timeout=120)
        except httpx.TransportError:
            return {}
        return reply.json()["data"]

    def partitions_by_asset(self):
        nodes = self.ask("{ assetNodes { assetKey { path } partitionKeys } }").get("assetNodes", [])
        return {node["assetKey"]["path"][0]: node["partitionKeys"] for node in nodes}

    def selector(self, **name):
        (repository,) = self.ask(
            "{ repositoriesOrError { ... on RepositoryConnection { nodes { name location { name } } } } }"
        )["repositoriesOrError"]["nodes"]
        return {"repositoryLocationName": repository["location"]["name"], "repositoryName": repository["name"], **name}

    def materialize(self, job, partition):
        selector = self.selector(jobName=job)
        tags = [{"key": "dagster/partition", "value": partition}]
        launched = self.ask(_LAUNCH, run={"selector": selector, "executionMetadata": {"tags": tags}})["launchRun"]
        assert "run" in launched, launched

        def ended():
            run = self.ask(
                "query($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }", id=launched["run"]["id"]
            )
            return run["runOrError"]["status"] in ("SUCCESS", "FAILURE", "CANCELED") and run["runOrError"]["status"]

        return wait_for(ended, f"the job {job}")


@contextmanager
def serving(command, environment, log):
    port = free_port()
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port)], env=environment, cwd=ROOT, stdout=output, stderr=output
        )
    try:
        server = Server(f"http://127.0.0.1:{port}")
        wait_for(lambda: process.poll() is not None or server.partitions_by_asset(), "the UI")
        assert process.poll() is None, log.read_text()
        yield server
    finally:
        process.terminate()
        process.wait(120)
