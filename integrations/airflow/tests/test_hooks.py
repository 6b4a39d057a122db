import pytest
from airflow.providers_manager import ProvidersManager
from airflow.sdk import Connection
from conftest import SPARK_LOG

from stagedoctor_airflow.errors import StageDoctorError, UnavailableError
from stagedoctor_airflow.hooks import StageDoctorHook, client_options
from stagedoctor_airflow.model import ApplicationId, LogPath, Submission

SUBMISSION = Submission("billing", "manual__00:00+00:00", {"env": "a&b"})


def test_airflow_discovers_the_provider():
    assert ProvidersManager().hooks["stagedoctor"].hook_name == "Stage Doctor"


def test_a_retry_sends_the_whole_log_again_under_the_same_key(service):
    service.faults = ["hang up", 429]
    assert StageDoctorHook().submit(LogPath(str(SPARK_LOG)), SUBMISSION).id == "d1"
    assert [post.body for post in service.posts] == [SPARK_LOG.read_bytes()] * 3
    assert len({post.headers["Idempotency-Key"] for post in service.posts}) == 1
    assert service.posts[0].headers["Authorization"] == "Bearer key"
    assert service.posts[0].query == {"pipeline": ["billing"], "runId": [SUBMISSION.run_id], "label": ["env:a&b"]}


def test_a_refusal_is_not_repeated(service):
    service.faults = [413]
    with pytest.raises(StageDoctorError, match="413: Refused with 413"):
        StageDoctorHook().submit(LogPath(str(SPARK_LOG)), SUBMISSION)
    assert len(service.posts) == 1


def test_retries_end(service):
    service.faults = [503] * 100
    with pytest.raises(UnavailableError):
        StageDoctorHook(retry_for=0.2).wait("d1", 0)


def test_a_history_server_overrides_the_connections_folder(service):
    StageDoctorHook(history_server="prod").submit(ApplicationId("app-1"), SUBMISSION)
    [post] = service.posts
    assert (post.path, post.query["applicationId"]) == ("/api/v1/history-servers/prod/diagnoses", ["app-1"])


def test_the_connection_test_reports_a_bad_key(service):
    service.faults = [401]
    assert StageDoctorHook().test_connection() == (False, "Stage Doctor answered 401: Refused with 401.")
    assert StageDoctorHook().test_connection()[0]


def test_a_connection_may_be_a_uri():
    connection = Connection.from_uri("stagedoctor://https://:key@doctor.example.com:8443", "c")
    assert client_options(connection)["base_url"] == "https://doctor.example.com:8443/api/v1"


def test_a_key_is_never_sent_over_a_guessed_scheme():
    with pytest.raises(StageDoctorError, match="must start with https://"):
        client_options(Connection("c", host="doctor.example.com", password="key"))
