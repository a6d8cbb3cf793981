"""What the port answers over plain HTTP."""

import http.client
import re
from contextlib import closing

PATHS = ("/", "/healthz", "/metrics", "/schema.json", "/asyncapi.json")


def routes(server, paths=PATHS):
    """Each path's status and type of content."""
    found = {}
    for path in paths:
        with closing(http.client.HTTPConnection(server.address, timeout=30)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            found[path] = [response.status, response.headers.get_content_type()]
    return found


def metrics(server):
    """Each metric's type."""
    found = re.findall(r"^# TYPE (samedeal_\w+) (\w+)$", server.get("/metrics")[1], re.MULTILINE)
    # The Prometheus library adds these, and only under one worker.
    return {name: kind for name, kind in found if not name.endswith("_created")}
