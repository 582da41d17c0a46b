"""Errors as they cross the wire: a google.rpc.Status, on either transport."""

from datetime import timedelta

from google.rpc import code_pb2, error_details_pb2, status_pb2

from blindhand.core.errors import BlindhandError, FailedPreconditionError, InvalidArgumentError


class ServiceError(BlindhandError):
    """A call that failed for a reason other than what it asked, such as a server that is down.

    `retry_after` is how many seconds a busy server asked the caller to wait.
    """

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message, retry_after)
        self.code = code
        self.message = message
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.message


class GameError(ServiceError):
    """A fault in one `method` of a game that the operator loaded. `trace` is for the log."""

    trace = ""

    def __init__(self, message: str, method: str) -> None:
        super().__init__("INTERNAL", message)
        self.args = (message, method)
        self.method = method


def to_status(error: BlindhandError) -> status_pb2.Status:
    status = status_pb2.Status(code=code_pb2.Code.Value(error.code), message=str(error))
    if isinstance(error, InvalidArgumentError):
        violation = {"field": error.field, "description": error.cause}
        status.details.add().Pack(error_details_pb2.BadRequest(field_violations=[violation]))
    elif isinstance(error, ServiceError) and error.retry_after is not None:
        delay = timedelta(seconds=error.retry_after)
        status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay=delay))
    return status


def from_status(status: status_pb2.Status) -> BlindhandError:
    """The error that the same call would have raised in process, where there is one."""
    bad_request, retry = error_details_pb2.BadRequest(), error_details_pb2.RetryInfo()
    for detail in status.details:
        detail.Unpack(bad_request)
        detail.Unpack(retry)
    if status.code == code_pb2.INVALID_ARGUMENT:
        for violation in bad_request.field_violations:
            return InvalidArgumentError(violation.field, violation.description)
        return InvalidArgumentError("", status.message)
    if status.code == code_pb2.FAILED_PRECONDITION:
        return FailedPreconditionError(status.message)
    delay = retry.retry_delay.ToNanoseconds() / 1e9 if retry.HasField("retry_delay") else None
    return ServiceError(code_pb2.Code.Name(status.code), status.message, delay)
