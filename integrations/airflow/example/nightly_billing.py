"""A Spark job, and a gate that keeps a skewed run from going unnoticed."""

from pathlib import Path

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Param

from stagedoctor_airflow.operators import StageDoctorOperator

with DAG("nightly_billing", params={"night": Param("healthy", enum=["healthy", "hot-key", "remedied"])}):
    bill = BashOperator(
        task_id="bill",
        bash_command='spark-submit "$JOB" "$NIGHT"',
        env={"JOB": str(Path(__file__).with_name("billing_job.py")), "NIGHT": "{{ params.night }}"},
        append_env=True,
    )
    StageDoctorOperator(task_id="gate", spark_task=bill, deferrable=True, retries=2)
