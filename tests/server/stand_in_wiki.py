"""A stand-in for MediaWiki's api.php on loopback, with `formatversion=2` replies."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

FILLER = "".join(f"<p>Room {number} of the gallery has benches and a window.</p>" for number in range(400))
PAGES = [
    {"pageid": 1, "title": "Night watch", "index": 1, "pageprops": {"disambiguation": ""}, "lastrevid": 11},
    {"pageid": 2, "title": "Copies of the Night Watch", "index": 3, "lastrevid": 22},
    {"pageid": 3, "title": "The Night Watch", "index": 2, "lastrevid": 33},
]
TEXTS = {
    1: "Night watch may refer to something painted or to a shift.",
    2: "Many pupils painted copies of the Night Watch.",
    3: (
        '<div class="hatnote">For the shift, see Night watch.</div>'
        '<table class="infobox"><tr><th>Weight<td>337 kg<tr><th>Medium<td>Oil on canvas</table>'
        '<p>Rembrandt painted the Night Watch in 1642.<sup class="reference"><a>[1]</a></sup></p>'
        f"<h2>Display</h2>{FILLER}<p>The Night Watch was trimmed in 1715.<p>Its scan has 10<sup>11</sup> pixels."
    ),
}


class Wiki(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append((asked, self.headers))
        status, headers, body = self.server.faults.pop(0) if self.server.faults else (200, {}, reply_to(asked))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *args):
        pass


def reply_to(asked):
    assert (asked["format"], asked["formatversion"]) == ("json", "2")
    if asked["action"] == "parse":
        [page] = [page for page in PAGES if str(page["pageid"]) == asked["pageid"]]
        return {"parse": {"title": page["title"], "revid": page["lastrevid"], "text": TEXTS[page["pageid"]]}}
    wanted = set(asked["gsrsearch"].split())
    found = [page for page in PAGES if wanted <= set(re.findall(r"\w+", TEXTS[page["pageid"]].lower()))]
    pages = [{key: value for key, value in page.items() if key != "lastrevid"} for page in found]
    return {"batchcomplete": True} | ({"query": {"pages": pages}} if pages else {})


@contextmanager
def stand_in_wiki():
    """The server. It notes its `requests`, and first gives any `faults`: (status, headers, body)."""
    with HTTPServer(("127.0.0.1", 0), Wiki) as server:
        server.requests, server.faults = [], []
        server.base = f"http://127.0.0.1:{server.server_port}/w"
        server.settings = {"wikipedia": True, "wikipedia_url": f"{server.base}/api.php"}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
