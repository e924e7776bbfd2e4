"""The connection to a real Redis on loopback, over TLS."""

import os
import subprocess

import pytest
from kombu.exceptions import OperationalError

from legal_assets.cluster.queues import ANSWER_BATCHES, celery_app
from legal_assets.cluster.settings import ClusterSettings
from legal_assets.core.errors import ConfigError
from scripts.local_cluster import find_program
from tests.support import free_port, wait_for


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    """Its address, and the certificate that it signed itself."""
    try:
        redis, openssl = find_program("redis-server"), find_program("openssl")
    except ConfigError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    making = (
        "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([openssl, *making.split()], cwd=folder, check=True, capture_output=True)
    serving = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-cert-file cert --tls-key-file key --logfile log"
    with subprocess.Popen([redis, *serving.split(), "--tls-auth-clients", "no"], cwd=folder) as process:
        try:
            wait_for(lambda: (folder / "log").exists() and "Ready" in (folder / "log").read_text(), "Redis", 30)
            yield f"rediss://127.0.0.1:{port}/0", str(folder / "cert")
        finally:
            process.kill()


def test_a_certificate_is_checked_by_celery_as_well_as_by_the_ping(broker, monkeypatch):
    url, certificate = broker
    with pytest.raises(ConfigError, match="certificate verify failed"):
        celery_app(ClusterSettings(broker=url))
    with monkeypatch.context() as trusting:
        trusting.setenv("SSL_CERT_FILE", certificate)
        app = celery_app(ClusterSettings(broker=url))
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    with app.connection_for_write() as connection, pytest.raises(OperationalError, match="certificate verify failed"):
        connection.ensure_connection(max_retries=0)


@pytest.mark.parametrize("variable", ["BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"])
def test_celerys_own_variables_do_not_outrank_the_file(broker, monkeypatch, variable):
    url, certificate = broker
    monkeypatch.setenv(f"CELERY_{variable}", "unusable://")
    with celery_app(ClusterSettings(broker=f"{url}?ssl_ca_certs={certificate}")) as app:
        app.send_task(ANSWER_BATCHES, [variable], queue=variable)
        with app.connection_for_read() as connection:
            assert connection.SimpleQueue(variable).get(timeout=10).payload[0] == [variable]
