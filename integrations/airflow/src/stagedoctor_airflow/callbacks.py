import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any

from airflow.configuration import conf
from airflow.sdk import Context

from stagedoctor_airflow.hooks import StageDoctorHook
from stagedoctor_airflow.model import SparkRun, Submission
from stagedoctor_airflow.reporting import log_report
from stagedoctor_airflow.spark_tasks import add_callback, own_run, tag_spark_run

log = logging.getLogger(__name__)

# Other callbacks and listeners share Airflow's time limit.
_SHARE_OF_OVERTIME = 0.75


@dataclass(frozen=True, kw_only=True)
class StageDoctorCallback:
    """
    Has a Spark task's run diagnosed when the task ends, however it ends. It never fails the task.

    For `log_dir`, `log_conn_id` and `history_server`, see the hook.

    :param resolve: tells which run the task started, for operators that this package does not know
    :param pipeline: defaults to `dag_id.task_id`
    """

    resolve: Callable[[Context], SparkRun] = own_run
    log_dir: str | None = None
    log_conn_id: str | None = None
    history_server: str | None = None
    pipeline: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    stagedoctor_conn_id: str = StageDoctorHook.default_conn_name

    def attach(self, task: Any) -> None:
        """Tags the task's Spark run, and adds this to its callbacks. A task that has one already keeps that."""
        add_callback(task, "on_execute_callback", tag_spark_run)
        for kind in ("on_success_callback", "on_failure_callback", "on_retry_callback"):
            add_callback(task, kind, self)

    def __call__(self, context: Context) -> None:
        seconds = _seconds_left(context)
        # A stalled object store cannot be interrupted, but a daemon thread can be left behind.
        worker = threading.Thread(target=self._diagnose_quietly, args=(context, seconds), daemon=True)
        worker.start()
        worker.join(seconds)
        if worker.is_alive():
            log.warning(
                "Stage Doctor gave up after %.0f s, before Airflow would stop the task's process. Use"
                " history_server or StageDoctorOperator for large logs, or raise [core] task_success_overtime.",
                seconds,
            )

    def _diagnose_quietly(self, context: Context, seconds: float) -> None:
        try:
            self._diagnose(context, seconds)
        except Exception as error:
            log.warning("Stage Doctor could not diagnose the run: %s", error)

    def _diagnose(self, context: Context, seconds: float) -> None:
        started = time.monotonic()
        hook = StageDoctorHook(
            self.stagedoctor_conn_id,
            log_dir=self.log_dir,
            log_conn_id=self.log_conn_id,
            history_server=self.history_server,
            retry_for=seconds / 2,
        )
        submission = Submission.of(context, context["ti"].task_id, self.pipeline, self.labels)
        diagnosis_id = hook.submit(self.resolve(context), submission, log_wait=seconds / 4).id
        # Half of what is left, to have time for fetching the report.
        diagnosis = hook.wait(diagnosis_id, (seconds - (time.monotonic() - started)) / 2)
        if diagnosis.ended:
            log_report(hook, diagnosis)
        else:
            log.info("Stage Doctor is still at work. The report will be at %s", hook.report_url(diagnosis_id))


def _seconds_left(context: Context) -> float:
    """Airflow stops the process `task_success_overtime` after the task's end."""
    ended = getattr(context.get("ti"), "end_date", None)
    used = (datetime.now(timezone.utc) - ended).total_seconds() if ended else 0
    return max(conf.getfloat("core", "task_success_overtime") - used, 0) * _SHARE_OF_OVERTIME
