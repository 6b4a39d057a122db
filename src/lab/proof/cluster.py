"""A standalone Spark cluster on loopback. Each worker has its own address, which speculation needs."""

import os
import signal
import socket
import subprocess
import time
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

from proof.scenario import SLOWDOWN

HOSTS = ("127.0.0.2", "127.0.0.3", "127.0.0.4", "127.0.0.5")
SLOW_HOST = HOSTS[1]
SPARE_HOST = "127.0.0.6"
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def stop(process: subprocess.Popen[bytes]) -> None:
    """Ends a process that was started in a session of its own, and its children."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGTERM)
    process.wait()


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"spark://127.0.0.1:{self.port}"
        self.master: subprocess.Popen[bytes] | None = None
        self.workers: dict[tuple[str, int], subprocess.Popen[bytes]] = {}

    def arrange(self, slow: bool, replaced: tuple[str, ...]) -> None:
        """Brings up four workers, with a spare in the place of a replaced one."""
        if self.master is None:
            self.master = self.start("master.Master", "127.0.0.1", 1, "--port", str(self.port))
            self.wait_for("127.0.0.1", "I have been elected leader")
        hosts = {SPARE_HOST if host in replaced else host for host in HOSTS}
        wanted = {(host, 12 if slow and host == SLOW_HOST else 1) for host in hosts}
        for worker in self.workers.keys() - wanted:
            stop(self.workers.pop(worker))
        for host, slowdown in wanted - self.workers.keys():
            options = ("--cores", "2", "--memory", "4g", "--work-dir", str(self.folder / host), self.url)
            self.workers[host, slowdown] = self.start("worker.Worker", host, slowdown, *options)
        for host, _ in wanted:
            self.wait_for(host, "Successfully registered with master")

    def start(self, role: str, host: str, slowdown: int, *options: str) -> subprocess.Popen[bytes]:
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [f"{_find_spark_home()}/bin/spark-class", f"org.apache.spark.deploy.{role}"]
        environment = {"SPARK_LOCAL_IP": host, "SPARK_DAEMON_JAVA_OPTS": QUICK_START, SLOWDOWN: str(slowdown)}
        with (self.folder / f"{host}.log").open("wb") as log:
            return subprocess.Popen(
                [*command, "--host", host, "--webui-port", "0", *options],
                env={**os.environ, **environment},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_for(self, host: str, text: str) -> None:
        log, deadline = self.folder / f"{host}.log", time.monotonic() + 90
        while text not in log.read_text():
            if time.monotonic() > deadline:
                raise TimeoutError(f"Spark did not start on {host}; see {log}")
            time.sleep(0.2)

    def close(self) -> None:
        for process in [*self.workers.values(), *filter(None, [self.master])]:
            stop(process)
