"""Installs the chart on a real API server, and runs the packaged service as the Deployments found there say."""

import base64
import json
import os
import secrets
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from conftest import run, server

CHART = Path(__file__).parent.parent
LAUNCHER = CHART.parent / "stagedoctor"
LOG = CHART.parent / "src/test/resources/logs/nightly-04.zstd"


def kubectl_get(*what):
    return json.loads(run("kubectl", "get", *what, "--output=json"))


def call(path, key="", body=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    request = urllib.request.Request(f"http://127.0.0.1:8080{path}", body, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return response.read()


def answers(probe):
    try:
        return bool(call(probe["httpGet"]["path"]))
    except OSError:
        return False


def value(variable):
    if "value" in variable:
        return variable["value"]
    source = variable["valueFrom"]["secretKeyRef"]
    return base64.b64decode(kubectl_get("secret", source["name"])["data"][source["key"]]).decode()


@contextmanager
def pod(component, folder):
    """Does the kubelet's part: the environment, the arguments, the probes and SIGTERM."""
    spec = kubectl_get("deployment", f"stagedoctor-{component}")["spec"]["template"]["spec"]
    (container,) = spec["containers"]
    image = {name: os.environ[name] for name in ("PATH", "JAVA_HOME") if name in os.environ}
    env = image | {variable["name"]: value(variable) for variable in container["env"]}
    log = folder / f"{component}.log"
    with server([LAUNCHER, *container["args"]], log, lambda: answers(container["readinessProbe"]), env=env) as process:
        assert answers(container["startupProbe"]) and answers(container["livenessProbe"])
        yield
        process.terminate()
        assert process.wait(spec["terminationGracePeriodSeconds"]) in (0, 143)
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line for line in lines if "nrecognized" in line["message"]] == []


@pytest.fixture(scope="module")
def key(kubernetes, database):
    """Prepares the namespace as the manual says, and gives an API key."""
    made = yaml.safe_load(run(LAUNCHER, "key", "billing", "write"))
    run("kubectl", "create", "namespace", "doctor")
    run("kubectl", "label", "namespace", "doctor", "pod-security.kubernetes.io/enforce=restricted")
    run("kubectl", "create", "serviceaccount", "default")
    keys = database | {"upload-key": secrets.token_hex(), "api-keys": made["entry"], "oidc-client-secret": "s" * 32}
    run("kubectl", "create", "secret", "generic", "stagedoctor", *(f"--from-literal={k}={v}" for k, v in keys.items()))
    run("kubectl", "create", "--filename", CHART / "tests/servicemonitor-crd.yaml")
    return made["key"]


def install(*options):
    run("helm", "upgrade", "--install", "stagedoctor", CHART, *options)


def helm_test():
    hook = yaml.safe_load(run("helm", "get", "hooks", "stagedoctor"))
    command = hook["spec"]["containers"][0]["command"]
    return subprocess.run(command, env={"PATH": os.environ["PATH"], "HOST": "127.0.0.1", "PORT": "8080"}).returncode


def test_the_default_release_diagnoses(key, tmp_path):
    install()
    with pod("api", tmp_path):
        assert json.loads(call("/api/v1/diagnoses?wait=60", key, LOG.read_bytes()))["status"] == "SUCCEEDED"
        assert helm_test() == 0
    assert helm_test() != 0


def test_a_worker_pod_diagnoses_what_an_api_pod_took(key, tmp_path):
    install(f"--values={CHART}/tests/everything.yaml")
    with pod("api", tmp_path):
        queued = json.loads(call("/api/v1/diagnoses?wait=1", key, LOG.read_bytes()))
        assert queued["status"] == "QUEUED"
    with pod("worker", tmp_path):
        assert json.loads(call(f"/api/v1/diagnoses/{queued['id']}?wait=60", key))["status"] == "SUCCEEDED"
        assert b"stagedoctor_queue_jobs" in call(
            kubectl_get("servicemonitor/stagedoctor")["spec"]["endpoints"][0]["path"]
        )


def test_every_pod_meets_the_restricted_security_standard(key):
    install(f"--values={CHART}/tests/everything.yaml")
    specs = [each["spec"]["template"]["spec"] for each in kubectl_get("deployments")["items"]]
    specs.append(yaml.safe_load(run("helm", "get", "hooks", "stagedoctor"))["spec"])
    assert len(specs) == 3
    for spec in specs:
        manifest = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": spec}
        run("kubectl", "create", "--dry-run=server", "--filename=-", input=json.dumps(manifest))
