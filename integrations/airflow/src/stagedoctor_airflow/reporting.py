"""Writes a diagnosis to the task's log."""

import logging
from typing import Any

from stagedoctor_airflow.errors import StageDoctorError
from stagedoctor_airflow.hooks import StageDoctorHook
from stagedoctor_airflow.model import Diagnosis

log = logging.getLogger(__name__)


def log_report(hook: StageDoctorHook, diagnosis: Diagnosis) -> dict[str, Any]:
    """Logs an ended diagnosis, and returns the few facts that are worth an XCom."""
    url = hook.report_url(diagnosis.id)
    if diagnosis.error is not None:
        raise StageDoctorError(f"The run could not be diagnosed: {diagnosis.error} See {url}")
    comparison = hook.comparison(diagnosis)
    changes = "\n".join(f"- {sentence}" for sentence in comparison["summary"])
    log.info("%s\nAgainst recent runs:\n%s\n\nReport: %s", hook.report(diagnosis.id), changes, url)
    findings = diagnosis.json["findings"]
    return {
        "id": diagnosis.id,
        "url": url,
        "gate": diagnosis.gate,
        "verdict": diagnosis.json["verdict"],
        "seconds_lost": round(sum(finding.get("secondsLost", 0) for finding in findings), 1),
        "fixed": [change["finding"]["id"] for change in comparison["findings"] if change["change"] == "FIXED"],
    }
