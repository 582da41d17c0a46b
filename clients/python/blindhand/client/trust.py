"""The certificates that a client trusts, which are the same over gRPC and HTTP."""

import os
import ssl
from pathlib import Path

from blindhand.core.errors import InvalidArgumentError


def read_ca_file(path: str | os.PathLike[str]) -> bytes:
    try:
        pem = Path(path).read_bytes()
        tls_context(pem or b"\n")
    except ssl.SSLError:
        raise InvalidArgumentError("ca_file", "holds no certificate as PEM") from None
    except OSError as error:
        raise InvalidArgumentError("ca_file", f"{path}: {error.strerror}") from None
    return pem


def tls_context(trusted: bytes | None) -> ssl.SSLContext:
    """Trusts those certificates, or else the system's."""
    context = ssl.create_default_context(cadata=trusted and trusted.decode("ascii", "ignore"))
    # Python 3.13 changed the default flags, and refuses a plain CA that gRPC accepts.
    context.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def system_roots() -> bytes:
    """Gives what OpenSSL trusts, as PEM. Left to itself, grpcio trusts a list of its own."""
    paths = ssl.get_default_verify_paths()
    files = [Path(paths.cafile)] if paths.cafile else []
    if paths.capath:
        files += Path(paths.capath).glob("*.[0-9]")
    return b"\n".join(file.read_bytes() for file in files if os.access(file, os.R_OK))
