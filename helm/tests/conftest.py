"""Real servers for test_install.py. .ci/helm gives them a network of their own, with nothing but loopback."""

import os
import secrets
import subprocess
import time
from contextlib import contextmanager

import pytest


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def succeeds(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


@contextmanager
def server(command, log, is_ready, stop=subprocess.Popen.kill, **options):
    assert not run("ip", "route"), "These tests need the network without routes that .ci/helm gives them."
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            deadline = time.monotonic() + 120
            while not is_ready():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield process
        finally:
            stop(process)


@pytest.fixture(scope="session")
def kubernetes(tmp_path_factory):
    """An API server that kubectl and helm then use. It has no nodes, so no pod runs."""
    folder = tmp_path_factory.mktemp("kubernetes")
    token = secrets.token_hex()
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    run("openssl", "genrsa", "-out", folder / "accounts.key", "2048")
    os.environ["KUBECONFIG"] = str(folder / "config")
    authority = f"--certificate-authority={folder}/apiserver.crt"
    etcd = ["etcd", f"--data-dir={folder}/etcd", "--unsafe-no-fsync"]
    apiserver = [
        "kube-apiserver",
        "--etcd-servers=http://127.0.0.1:2379",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--authorization-mode=RBAC",
        f"--cert-dir={folder}",
        f"--token-auth-file={folder}/tokens.csv",
        "--service-account-issuer=https://127.0.0.1:6443",
        f"--service-account-key-file={folder}/accounts.key",
        f"--service-account-signing-key-file={folder}/accounts.key",
    ]
    run("kubectl", "config", "set-credentials", "admin", f"--token={token}")
    run("kubectl", "config", "set-context", "test", "--cluster=test", "--user=admin", "--namespace=doctor")
    run("kubectl", "config", "use-context", "test")
    run("kubectl", "config", "set-cluster", "test", "--server=https://127.0.0.1:6443", authority)
    with (
        server(etcd, folder / "etcd.log", lambda: succeeds("etcdctl", "endpoint", "health")),
        server(apiserver, folder / "apiserver.log", lambda: succeeds("kubectl", "get", "--raw=/readyz")),
    ):
        yield


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    """The Secret's keys for a database whose owner has no other privileges."""
    folder = tmp_path_factory.mktemp("postgres")
    password = secrets.token_hex()
    not_root = ["unshare", "--user"]
    run(*not_root, "initdb", "--username=admin", "--auth-host=scram-sha-256", "--no-sync", folder / "data")
    postgres = [*not_root, "postgres", "-D", folder / "data", "-h", "127.0.0.1", "-k", folder]
    local = [f"--host={folder}", "--username=admin", "--dbname=postgres"]
    with server(postgres, folder / "log", lambda: succeeds("pg_isready", *local), stop=subprocess.Popen.terminate):
        run(
            "psql",
            *local,
            "-c",
            f"create user doctor password '{password}'",
            "-c",
            "create database doctor owner doctor",
        )
        yield {
            "database-url": "jdbc:postgresql://127.0.0.1/doctor",
            "database-username": "doctor",
            "database-password": password,
        }
