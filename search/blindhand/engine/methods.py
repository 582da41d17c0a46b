"""The calls of both services, read from the protos, for transports and clients to share."""

import re
from dataclasses import dataclass

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from blindhand.v1 import bot_pb2, referee_pb2


@dataclass(frozen=True)
class Method:
    service: str
    name: str
    python_name: str
    """Its name on an Engine and on a Client."""

    request_type: type[Message]
    response_type: type[Message]
    is_stream: bool
    searches: bool
    """Whether its request has `limits`, and the engine takes a Call with it."""

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


def _describe(method: MethodDescriptor) -> Method:
    return Method(
        service=method.containing_service.full_name,
        name=method.name,
        python_name=re.sub(r"\B(?=[A-Z])", "_", method.name).lower(),
        request_type=GetMessageClass(method.input_type),
        response_type=GetMessageClass(method.output_type),
        is_stream=method.server_streaming,
        searches="limits" in method.input_type.fields_by_name,
    )


METHODS = {
    method.name: _describe(method)
    for module in (bot_pb2, referee_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
SERVICES = sorted({method.service for method in METHODS.values()})
