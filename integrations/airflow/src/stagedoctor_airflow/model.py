"""What is sent to the service, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from airflow.sdk import Context


@dataclass(frozen=True)
class LogPath:
    """An event log, or the folder of a rolling one, as a path or an object-store URL."""

    url: str


@dataclass(frozen=True)
class ApplicationId:
    value: str


@dataclass(frozen=True)
class Tag:
    """The application whose `spark.stagedoctor.tag` is `value`, and that had not ended by `since`."""

    value: str
    since: datetime


SparkRun = LogPath | ApplicationId | Tag


@dataclass(frozen=True)
class Submission:
    """Where a diagnosis belongs."""

    pipeline: str
    run_id: str
    labels: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, context: Context, spark_task_id: str, pipeline: str | None, labels: Mapping[str, str]) -> "Submission":
        ti = context["ti"]
        return cls(pipeline or f"{ti.dag_id}.{spark_task_id}", ti.run_id, labels)

    def query(self) -> dict[str, str | list[str]]:
        labels = [f"{key}:{value}" for key, value in self.labels.items()]
        return {"pipeline": self.pipeline, "runId": self.run_id, "label": labels}


@dataclass(frozen=True)
class Diagnosis:
    """The service's answer. `json` holds all of it."""

    json: Mapping[str, Any]

    @property
    def id(self) -> str:
        return str(self.json["id"])

    @property
    def ended(self) -> bool:
        return self.json["status"] in ("SUCCEEDED", "FAILED")

    @property
    def error(self) -> str | None:
        return str(self.json["error"]["detail"]) if self.json["status"] == "FAILED" else None

    @property
    def gate(self) -> str:
        """PASSED, FAILED or INCONCLUSIVE, once it has ended."""
        return str(self.json["gate"]["status"])

    @property
    def violations(self) -> list[str]:
        return [violation["detail"] for violation in self.json["gate"]["violations"]]
