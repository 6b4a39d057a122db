from airflow.exceptions import AirflowException


class StageDoctorError(AirflowException):
    """The run could not be diagnosed. The message says why."""


class UnavailableError(StageDoctorError):
    """The service did not answer, or asked to be called again."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after
