import os
from types import SimpleNamespace

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, BaseOperator
from conftest import SPARK_LOG, log_tagged

from stagedoctor_airflow.callbacks import StageDoctorCallback
from stagedoctor_airflow.model import ApplicationId, LogPath, Tag
from stagedoctor_airflow.spark_tasks import is_spark_task, own_run, tag_spark_run, upstream_run


class SparkSubmitOperator(BaseOperator):
    conf = None


class SparkKubernetesOperator(BaseOperator):
    pod = SimpleNamespace(metadata=SimpleNamespace(labels={"spark-app-selector": "spark-1"}))


class LivyOperator(BaseOperator):
    _batch_id = 0
    hook = SimpleNamespace(get_batch=lambda batch: {"appId": f"application_{batch}"})


def spark_task(**options):
    return BashOperator(task_id="bill", bash_command="spark-submit job.py", **options)


def test_attaches_once_and_keeps_the_tasks_own_callbacks():
    task = spark_task(on_failure_callback=print)
    own = StageDoctorCallback(pipeline="own")
    own.attach(task)
    StageDoctorCallback().attach(task)
    assert task.on_execute_callback == [tag_spark_run]
    assert task.on_failure_callback == [print, own]
    assert task.on_success_callback == task.on_retry_callback == [own]


def test_knows_spark_tasks_and_attaches_to_mapped_ones():
    with DAG("billing"):
        mapped = BashOperator.partial(task_id="m", bash_command="spark-submit", on_success_callback=print).expand(
            env=[{}]
        )
    assert is_spark_task(mapped) and is_spark_task(spark_task()) and is_spark_task(LivyOperator(task_id="l"))
    assert not is_spark_task(BashOperator(task_id="b", bash_command="ls"))
    StageDoctorCallback().attach(mapped)
    assert mapped.on_success_callback == [print, StageDoctorCallback()]


def test_tags_every_way_in_which_spark_is_started(context_of):
    submit = context_of(SparkSubmitOperator(task_id="submit"))
    tag_spark_run(submit)
    assert os.environ["SPARK_SUBMIT_OPTS"] == f"-Xss2m -Dspark.stagedoctor.tag={submit['ti'].id}"
    assert submit["task"].conf == {"spark.stagedoctor.tag": str(submit["ti"].id)}
    bash = context_of(spark_task(env={"A": "b"}))
    tag_spark_run(bash)
    assert str(bash["ti"].id) in bash["task"].env["SPARK_SUBMIT_OPTS"]


def test_prefers_the_id_that_an_operator_knows(context_of):
    submit = SparkSubmitOperator(task_id="submit")
    assert isinstance(own_run(context_of(submit)), Tag)
    submit._hook = SimpleNamespace(_yarn_application_id="application_7")
    assert own_run(context_of(submit)) == ApplicationId("application_7")
    assert own_run(context_of(SparkKubernetesOperator(task_id="k"))) == ApplicationId("spark-1")
    assert own_run(context_of(LivyOperator(task_id="l"))) == ApplicationId("application_0")


def test_a_later_task_finds_a_livy_run_by_its_xcom(context_of):
    livy = context_of(LivyOperator(task_id="l"))
    tag_spark_run(livy)
    livy["ti"].xcom_push("app_id", "application_9")
    assert upstream_run(context_of(spark_task()), "l") == ApplicationId("application_9")


def test_sends_the_run_and_logs_the_report(service, context_of, tmp_path, caplog):
    context = context_of(spark_task())
    (tmp_path / "app-1").write_bytes(log_tagged(context["ti"].id))
    StageDoctorCallback()(context)
    assert service.posts[0].query["pipeline"] == ["billing.bill"]
    assert "The report" in caplog.text


def test_never_raises(service, context_of, caplog):
    StageDoctorCallback(resolve=lambda _: 1 / 0)(context_of(spark_task()))
    assert "could not diagnose the run: division by zero" in caplog.text


def test_returns_although_the_service_stalls(service, context_of, monkeypatch, caplog):
    monkeypatch.setenv("AIRFLOW__CORE__TASK_SUCCESS_OVERTIME", "0.4")
    service.faults = ["stall"]
    StageDoctorCallback(resolve=lambda _: LogPath(str(SPARK_LOG)))(context_of(spark_task()))
    assert "gave up" in caplog.text
