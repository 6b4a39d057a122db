import asyncio
from collections.abc import AsyncIterator
from typing import Any

import httpx
from airflow.triggers.base import BaseTrigger, TriggerEvent

from stagedoctor_airflow.errors import UnavailableError
from stagedoctor_airflow.hooks import LONG_POLL_SECONDS, StageDoctorHook, checked, client_options
from stagedoctor_airflow.model import Diagnosis

_PAUSE_SECONDS = 2


class DiagnosisEndedTrigger(BaseTrigger):
    """Fires when a diagnosis has ended. It outlasts the service's restarts; the deferral's time-out ends it."""

    def __init__(self, stagedoctor_conn_id: str, diagnosis_id: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.stagedoctor_conn_id = stagedoctor_conn_id
        self.diagnosis_id = diagnosis_id

    def serialize(self) -> tuple[str, dict[str, Any]]:
        return (
            "stagedoctor_airflow.triggers.DiagnosisEndedTrigger",
            {"stagedoctor_conn_id": self.stagedoctor_conn_id, "diagnosis_id": self.diagnosis_id},
        )

    async def run(self) -> AsyncIterator[TriggerEvent]:
        connection = await StageDoctorHook.aget_connection(self.stagedoctor_conn_id)
        async with httpx.AsyncClient(**client_options(connection)) as client:
            while not await self._has_ended(client):
                await asyncio.sleep(_PAUSE_SECONDS)
        yield TriggerEvent({"diagnosis_id": self.diagnosis_id})

    async def _has_ended(self, client: httpx.AsyncClient) -> bool:
        try:
            response = await client.get(f"/diagnoses/{self.diagnosis_id}", params={"wait": LONG_POLL_SECONDS})
            return Diagnosis(checked(response).json()).ended
        except (httpx.TransportError, UnavailableError) as error:
            self.log.warning("Stage Doctor is unavailable, trying again: %s", error)
            return False
