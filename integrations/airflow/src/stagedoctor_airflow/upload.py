"""Turns an event log into a request's body, without holding it in memory."""

import tarfile
from collections.abc import Iterator

from stagedoctor_airflow.errors import StageDoctorError
from stagedoctor_airflow.event_logs import EventLog, LogFile

_CHUNK_BYTES = 1024 * 1024


def body_of(log: EventLog) -> Iterator[bytes]:
    """The file as it is, or a rolling log as a tar archive."""
    if not log.rolling:
        yield from _content(log.files[0])
        return
    for file in log.files:
        entry = tarfile.TarInfo(f"{log.name}/{file.path.name}")
        entry.size = file.size
        yield entry.tobuf()
        yield from _content(file)
        yield bytes(-file.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def _content(file: LogFile) -> Iterator[bytes]:
    """No more than was listed, so that a retry sends the same bytes although the log has grown."""
    left = file.size
    with file.open() as stored:
        while left:
            chunk = stored.read(min(left, _CHUNK_BYTES))
            if not chunk:
                raise StageDoctorError(f"{file.path} shrank while it was sent.")
            left -= len(chunk)
            yield chunk
