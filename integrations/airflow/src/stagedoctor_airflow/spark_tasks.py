"""Tells which Spark application an Airflow task ran."""

import os
from collections.abc import Callable
from datetime import datetime, timezone
from inspect import isfunction
from typing import Any

from airflow.sdk import Context

from stagedoctor_airflow.errors import StageDoctorError
from stagedoctor_airflow.model import ApplicationId, Tag

TAG_SETTING = "spark.stagedoctor.tag"
_TAG_XCOM = "stagedoctor_tag"
_SPARK_OPERATORS = {"SparkSubmitOperator", "SparkSqlOperator", "SparkKubernetesOperator", "LivyOperator"}


def is_spark_task(task: Any) -> bool:
    """Whether it is one of Airflow's Spark operators, or a Bash task that calls spark-submit."""
    # A mapped task stands in for its operator, and keeps the arguments apart.
    operator = task.operator_class if isinstance(task.operator_class, type) else type(task)
    command = getattr(task, "partial_kwargs", vars(task)).get("bash_command")
    return any(base.__name__ in _SPARK_OPERATORS for base in operator.__mro__) or (
        isinstance(command, str) and "spark-submit" in command
    )


def add_callback(task: Any, kind: str, callback: Callable[[Context], None]) -> None:
    """Adds to the task's callbacks of one kind, unless that function, or an object of that class, is there."""
    present = getattr(task, kind) or []
    callbacks = list(present) if isinstance(present, list | tuple) else [present]
    if not any(known is callback if isfunction(callback) else type(known) is type(callback) for known in callbacks):
        setattr(task, kind, [*callbacks, callback])


def tag_spark_run(context: Context) -> None:
    """An `on_execute_callback` that marks the Spark application with the id of this try, so that it can be found."""
    ti = context["ti"]
    task: Any = context["task"]
    if _is_a(task, "LivyOperator"):
        # Its driver starts elsewhere, and it pushes the application's id itself.
        return
    tag = str(ti.id)
    # Spark takes system properties for settings, so this reaches any driver that the task's process starts.
    os.environ["SPARK_SUBMIT_OPTS"] = f"{os.environ.get('SPARK_SUBMIT_OPTS', '')} -D{TAG_SETTING}={tag}".strip()
    if isinstance(getattr(task, "env", None), dict) and not getattr(task, "append_env", True):
        task.env = task.env | {"SPARK_SUBMIT_OPTS": f"{task.env.get('SPARK_SUBMIT_OPTS', '')} -D{TAG_SETTING}={tag}"}
    if _is_a(task, "SparkSubmitOperator") and hasattr(task, "conf"):
        task.conf = (task.conf or {}) | {TAG_SETTING: tag}
    # A deferred task comes by here again when it resumes.
    if _pull(context, ti.task_id, _TAG_XCOM) is None:
        ti.xcom_push(_TAG_XCOM, {"tag": tag, "since": datetime.now(timezone.utc).isoformat()})


def own_run(context: Context) -> ApplicationId | Tag:
    """The application of the task that has just ended in this process."""
    ti = context["ti"]
    application_id = _application_id(context)
    return ApplicationId(application_id) if application_id else Tag(str(ti.id), ti.start_date)


def upstream_run(context: Context, task_id: str) -> ApplicationId | Tag:
    """The application of a task that ran earlier in this DAG run."""
    if tag := _pull(context, task_id, _TAG_XCOM):
        return Tag(tag["tag"], datetime.fromisoformat(tag["since"]))
    if application_id := _pull(context, task_id, "app_id"):
        return ApplicationId(application_id)
    raise StageDoctorError(f"The task {task_id} left no application id or tag. Run it again, or give application_id.")


def _application_id(context: Context) -> str | None:
    """Most operators keep the id in private state only, which any release may change; the tag is then left."""
    task: Any = context["task"]
    if _is_a(task, "SparkSubmitOperator"):
        hook = getattr(task, "_hook", None)
        return getattr(hook, "_yarn_application_id", None) or getattr(hook, "_kubernetes_application_id", None)
    if _is_a(task, "SparkKubernetesOperator") and getattr(task, "pod", None):
        return (task.pod.metadata.labels or {}).get("spark-app-selector")
    if _is_a(task, "LivyOperator") and getattr(task, "_batch_id", None) is not None:
        return task.hook.get_batch(task._batch_id).get("appId")  # type: ignore[no-any-return]
    if _is_a(task, "LivyOperator"):
        return _pull(context, task.task_id, "app_id")  # type: ignore[no-any-return]
    return None


def _is_a(task: object, operator: str) -> bool:
    """By name, so that no other provider has to be installed."""
    return any(base.__name__ == operator for base in type(task).__mro__)


def _pull(context: Context, task_id: str, key: str) -> Any:
    ti = context["ti"]
    return ti.xcom_pull(task_ids=task_id, key=key, map_indexes=-1 if ti.map_index is None else ti.map_index)
