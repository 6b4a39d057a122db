"""A cluster policy that has every Spark task of every DAG diagnosed."""

from airflow.sdk import BaseOperator

from stagedoctor_airflow.callbacks import StageDoctorCallback
from stagedoctor_airflow.spark_tasks import is_spark_task


def task_policy(task: BaseOperator) -> None:
    if is_spark_task(task):
        StageDoctorCallback().attach(task)
