"""Stage Doctor's provider for Apache Airflow. Airflow imports this module while it starts, so it imports nothing."""

__version__ = "0.1.0"


def get_provider_info() -> dict[str, object]:
    return {
        "package-name": "airflow-provider-stagedoctor",
        "name": "Stage Doctor",
        "description": "Diagnose and gate Spark jobs with Stage Doctor.",
        "versions": [__version__],
        "connection-types": [
            {"connection-type": "stagedoctor", "hook-class-name": "stagedoctor_airflow.hooks.StageDoctorHook"}
        ],
        "hooks": [{"integration-name": "Stage Doctor", "python-modules": ["stagedoctor_airflow.hooks"]}],
        "operators": [{"integration-name": "Stage Doctor", "python-modules": ["stagedoctor_airflow.operators"]}],
        "triggers": [{"integration-name": "Stage Doctor", "python-modules": ["stagedoctor_airflow.triggers"]}],
        "extra-links": ["stagedoctor_airflow.operators.ReportLink"],
    }
