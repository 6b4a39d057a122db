from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from airflow.configuration import conf
from airflow.exceptions import AirflowFailException
from airflow.sdk import BaseOperator, BaseOperatorLink, Context

from stagedoctor_airflow.errors import StageDoctorError
from stagedoctor_airflow.hooks import StageDoctorHook
from stagedoctor_airflow.model import ApplicationId, Diagnosis, LogPath, SparkRun, Submission
from stagedoctor_airflow.reporting import log_report
from stagedoctor_airflow.spark_tasks import add_callback, tag_spark_run, upstream_run
from stagedoctor_airflow.triggers import DiagnosisEndedTrigger

if TYPE_CHECKING:
    from airflow.models.taskinstancekey import TaskInstanceKey

# Most diagnoses end sooner than a deferred task could be scheduled again.
_SECONDS_BEFORE_DEFERRING = 2


class ReportLink(BaseOperatorLink):
    """The task's button that opens the report."""

    name = "Stage Doctor report"

    def get_link(self, operator: BaseOperator, *, ti_key: "TaskInstanceKey") -> str:
        # Airflow asks on the worker as the task ends, and keeps the answer.
        return operator.report_url if isinstance(operator, StageDoctorOperator) else ""


class StageDoctorOperator(BaseOperator):
    """
    Diagnoses a Spark run, and fails if it does not pass its pipeline's gate.

    Give one of `spark_task`, `application_id` and `log_path`. For `log_dir`, `log_conn_id` and `history_server`, see
    the hook.

    :param spark_task: the task that runs Spark. It is tagged, and set upstream of this one.
    :param application_id: the Spark application's id
    :param log_path: the event log or its rolling folder, as a path or an object-store URL
    :param pipeline: defaults to `dag_id.task_id`, of the Spark task if there is one
    :param fail_on_gate: fail, without retries, unless the gate is PASSED
    :param log_wait: seconds to wait for a finished log in `log_dir`
    :param diagnosis_wait: seconds to wait for the diagnosis
    :param deferrable: free the worker while the service works
    """

    template_fields: Sequence[str] = ("application_id", "log_path", "log_dir", "history_server", "pipeline", "labels")
    operator_extra_links = (ReportLink(),)

    def __init__(
        self,
        *,
        spark_task: BaseOperator | None = None,
        application_id: str | None = None,
        log_path: str | None = None,
        log_dir: str | None = None,
        log_conn_id: str | None = None,
        history_server: str | None = None,
        pipeline: str | None = None,
        labels: Mapping[str, str] | None = None,
        fail_on_gate: bool = True,
        log_wait: float = 60,
        diagnosis_wait: float = 900,
        deferrable: bool = conf.getboolean("operators", "default_deferrable", fallback=False),
        stagedoctor_conn_id: str = StageDoctorHook.default_conn_name,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if sum(given is not None for given in (spark_task, application_id, log_path)) != 1:
            raise ValueError("Give exactly one of spark_task, application_id and log_path.")
        self.spark_task_id = None
        if spark_task is not None:
            # `@task` functions give a reference to their result.
            upstream = getattr(spark_task, "operator", spark_task)
            self.spark_task_id = upstream.task_id
            add_callback(upstream, "on_execute_callback", tag_spark_run)
            self.set_upstream(upstream)
        self.application_id = application_id
        self.log_path = log_path
        self.log_dir = log_dir
        self.log_conn_id = log_conn_id
        self.history_server = history_server
        self.pipeline = pipeline
        self.labels = dict(labels or {})
        self.fail_on_gate = fail_on_gate
        self.log_wait = log_wait
        self.diagnosis_wait = diagnosis_wait
        self.deferrable = deferrable
        self.stagedoctor_conn_id = stagedoctor_conn_id
        self.report_url = ""

    @cached_property
    def hook(self) -> StageDoctorHook:
        return StageDoctorHook(
            self.stagedoctor_conn_id,
            log_dir=self.log_dir,
            log_conn_id=self.log_conn_id,
            history_server=self.history_server,
        )

    def execute(self, context: Context) -> dict[str, Any]:
        submission = Submission.of(context, self.spark_task_id or self.task_id, self.pipeline, self.labels)
        diagnosis_id = self.hook.submit(self._spark_run(context), submission, self.log_wait).id
        self.report_url = self.hook.report_url(diagnosis_id)
        diagnosis = self.hook.wait(diagnosis_id, _SECONDS_BEFORE_DEFERRING if self.deferrable else self.diagnosis_wait)
        if self.deferrable and not diagnosis.ended:
            self.defer(
                trigger=DiagnosisEndedTrigger(self.stagedoctor_conn_id, diagnosis_id),
                method_name="execute_complete",
                timeout=timedelta(seconds=self.diagnosis_wait),
            )
        return self._conclude(context, diagnosis)

    def execute_complete(self, context: Context, event: Mapping[str, str]) -> dict[str, Any]:
        self.report_url = self.hook.report_url(event["diagnosis_id"])
        return self._conclude(context, self.hook.wait(event["diagnosis_id"], 0))

    def _spark_run(self, context: Context) -> SparkRun:
        if self.spark_task_id:
            return upstream_run(context, self.spark_task_id)
        if self.log_path:
            return LogPath(str(self.log_path))
        # A template that finds no XCom renders as "None".
        if not self.application_id or self.application_id == "None":
            raise StageDoctorError("application_id or log_path came out empty.")
        return ApplicationId(self.application_id.strip())

    def _conclude(self, context: Context, diagnosis: Diagnosis) -> dict[str, Any]:
        if not diagnosis.ended:
            raise StageDoctorError(f"The diagnosis has not ended after {self.diagnosis_wait:g} s: {self.report_url}")
        result = log_report(self.hook, diagnosis)
        if self.fail_on_gate and diagnosis.gate != "PASSED":
            if self.do_xcom_push:
                context["ti"].xcom_push("return_value", result)
            # The same log would get the same answer, so a retry is of no use.
            raise AirflowFailException(f"Gate {diagnosis.gate}: {' '.join(diagnosis.violations)} {self.report_url}")
        return result
