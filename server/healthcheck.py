"""A container's health check: exits with 0 if the server beside it is taking calls."""

import http.client
import os
import ssl
import sys

given = os.environ.get("BLINDHAND_HTTP_PORT", "").strip()
port = int(given) if given.isdecimal() else 8080  # Kubernetes may set it to a URL
connection = http.client.HTTPConnection("127.0.0.1", port, timeout=4)
if os.environ.get("BLINDHAND_TLS_CERT"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False  # its certificate names the public host, and nothing is sent
    context.verify_mode = ssl.CERT_NONE
    connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=4, context=context)
connection.request("GET", "/healthz")
sys.exit(connection.getresponse().status != 200)
