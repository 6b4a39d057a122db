import time
import uuid
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import quote

import httpx
import tenacity
from airflow.sdk import BaseHook, Connection, ObjectStoragePath

from stagedoctor_airflow.errors import StageDoctorError, UnavailableError
from stagedoctor_airflow.event_logs import EventLog, find_log, log_at
from stagedoctor_airflow.model import ApplicationId, Diagnosis, LogPath, SparkRun, Submission, Tag
from stagedoctor_airflow.upload import body_of

# Under the idle time-out of common proxies.
LONG_POLL_SECONDS = 20
_TIMEOUT = httpx.Timeout(LONG_POLL_SECONDS + 40, connect=10)
_TRY_AGAIN = (429, 502, 503, 504)


class StageDoctorHook(BaseHook):
    """
    Talks to a Stage Doctor service.

    The other arguments default to the connection's extras of the same name.

    :param log_dir: the folder in which to look for a run's log, as in `spark.eventLog.dir`
    :param log_conn_id: the connection of the object store that holds the logs
    :param history_server: the service's name for the History Server that has the logs
    :param retry_for: seconds for which a request is repeated while the service is away or busy
    """

    conn_name_attr = "stagedoctor_conn_id"
    default_conn_name = "stagedoctor_default"
    conn_type = "stagedoctor"
    hook_name = "Stage Doctor"

    def __init__(
        self,
        stagedoctor_conn_id: str = default_conn_name,
        *,
        log_dir: str | None = None,
        log_conn_id: str | None = None,
        history_server: str | None = None,
        retry_for: float = 120,
    ) -> None:
        super().__init__()
        self.stagedoctor_conn_id = stagedoctor_conn_id
        self.log_dir = log_dir
        self.log_conn_id = log_conn_id
        self.history_server = history_server
        self.retry_for = retry_for

    @classmethod
    def get_ui_field_behaviour(cls) -> dict[str, Any]:
        return {
            "hidden_fields": ["schema", "login"],
            "relabeling": {"host": "URL", "password": "API key"},
            "placeholders": {"host": "https://stagedoctor.example.com", "extra": '{"log_dir": "s3://logs/spark"}'},
        }

    @cached_property
    def _connection(self) -> Connection:
        return self.get_connection(self.stagedoctor_conn_id)

    def get_conn(self) -> httpx.Client:
        return httpx.Client(**client_options(self._connection))

    def test_connection(self) -> tuple[bool, str]:
        try:
            self._send_once("GET", "/pipelines/-/policy")
        except StageDoctorError as error:
            return False, str(error)
        return True, "Stage Doctor answered, and accepted the credentials."

    def report_url(self, diagnosis_id: str) -> str:
        base = self._connection.extra_dejson.get("public_url") or _base_url(self._connection)
        return f"{base.rstrip('/')}/diagnoses/{diagnosis_id}"

    def submit(self, run: SparkRun, submission: Submission, log_wait: float = 0) -> Diagnosis:
        """Hands the run to the service. `log_wait` is the seconds to wait for its log to be finished in a folder."""
        if isinstance(run, LogPath):
            return self._upload(log_at(self._storage(run.url)), submission)
        extras = self._connection.extra_dejson
        own = bool(self.log_dir or self.history_server)
        log_dir = self.log_dir if own else extras.get("log_dir")
        history_server = self.history_server if own else extras.get("history_server")
        if history_server:
            return self._refer(history_server, run, submission)
        if log_dir:
            return self._upload(find_log(self._storage(log_dir), run, log_wait), submission)
        raise StageDoctorError("Say where the logs are: give log_dir or history_server, or put one in the connection.")

    def wait(self, diagnosis_id: str, seconds: float) -> Diagnosis:
        """The diagnosis as soon as it has ended, or as it is after `seconds`."""
        deadline = time.monotonic() + seconds
        while True:
            wait = int(min(max(deadline - time.monotonic(), 0), LONG_POLL_SECONDS))
            diagnosis = Diagnosis(self._send("GET", f"/diagnoses/{diagnosis_id}", params={"wait": wait}).json())
            if diagnosis.ended or wait == 0:
                return diagnosis

    def report(self, diagnosis_id: str) -> str:
        """The findings and the gate, as text."""
        return self._send("GET", f"/diagnoses/{diagnosis_id}", headers={"Accept": "text/plain"}).text

    def comparison(self, diagnosis: Diagnosis) -> dict[str, Any]:
        """The run against its pipeline's recent ones."""
        pipeline = quote(diagnosis.json["pipeline"], safe="")
        return dict(self._send("GET", f"/pipelines/{pipeline}/runs/{diagnosis.id}/comparison").json())

    def _storage(self, url: str) -> ObjectStoragePath:
        return ObjectStoragePath(url, conn_id=self.log_conn_id or self._connection.extra_dejson.get("log_conn_id"))

    def _upload(self, log: EventLog, submission: Submission) -> Diagnosis:
        self.log.info("Sending %s to Stage Doctor", log.name)
        return self._post("/diagnoses", submission.query(), lambda: body_of(log))

    def _refer(self, history_server: str, run: ApplicationId | Tag, submission: Submission) -> Diagnosis:
        which = (
            {"tag": run.value, "since": run.since.isoformat()} if isinstance(run, Tag) else {"applicationId": run.value}
        )
        return self._post(f"/history-servers/{quote(history_server, safe='')}/diagnoses", submission.query() | which)

    def _post(self, path: str, query: dict[str, Any], body: Callable[[], Iterator[bytes]] | None = None) -> Diagnosis:
        # With one key for all tries, a request that arrived and lost its answer makes no second diagnosis.
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        return Diagnosis(self._send("POST", path, body, params=query, headers=headers).json())

    def _send(
        self, method: str, path: str, body: Callable[[], Iterator[bytes]] | None = None, **options: Any
    ) -> httpx.Response:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(UnavailableError),
            wait=_pause,
            stop=tenacity.stop_before_delay(self.retry_for),
            reraise=True,
        )
        return retrying(lambda: self._send_once(method, path, content=body() if body else None, **options))

    def _send_once(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            with self.get_conn() as client:
                return checked(client.request(method, path, **options))
        except httpx.TransportError as error:
            raise UnavailableError(f"Stage Doctor at {_base_url(self._connection)} did not answer: {error}") from error


def client_options(connection: Connection) -> dict[str, Any]:
    headers = {"Accept": "application/json"}
    if connection.password:
        # A pasted key often brings its line break, which httpx would refuse with the key in the message.
        headers["Authorization"] = f"Bearer {connection.password.strip()}"
    return {"base_url": f"{_base_url(connection)}/api/v1", "headers": headers, "timeout": _TIMEOUT}


def checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    is_problem = response.headers.get("Content-Type", "").startswith("application/problem+json")
    detail = response.json()["detail"] if is_problem else response.reason_phrase
    message = f"Stage Doctor answered {response.status_code}: {detail}"
    if response.status_code in _TRY_AGAIN:
        retry_after = response.headers.get("Retry-After", "")
        raise UnavailableError(message, float(retry_after) if retry_after.isdigit() else 0)
    raise StageDoctorError(message)


def _base_url(connection: Connection) -> str:
    host = (connection.host or "").strip()
    if not host.startswith(("http://", "https://")):
        raise StageDoctorError(f"The host of the connection {connection.conn_id} must start with https:// or http://.")
    url = httpx.URL(host)
    return str(url.copy_with(port=connection.port or url.port)).rstrip("/")


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, UnavailableError) else 0
    return asked + tenacity.wait_random_exponential(multiplier=0.5, max=15)(state)
