"""A real Chroma server, behind a proxy that has TLS from a private authority and wants a token."""

import datetime
import ipaddress
import ssl
import threading
import uuid
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from quoth.errors import QuothError

TOKEN = "open-sesame"


def write_certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (folder / "ca.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return folder / "ca.pem", folder / "key.pem"


@pytest.fixture(scope="module")
def guarded(chroma_url, tmp_path_factory):
    """The settings that reach a tenant's database through the proxy."""
    chroma = httpx.Client(base_url=chroma_url, trust_env=False, headers={"Content-Type": "application/json"})

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            allowed = self.headers.get("Authorization") == f"Bearer {TOKEN}"
            reply = chroma.request(self.command, self.path, content=body) if allowed else httpx.Response(401)
            self.send_response_only(reply.status_code)
            self.send_header("Content-Length", str(len(reply.content)))
            self.end_headers()
            self.wfile.write(reply.content)

        do_POST = do_DELETE = do_GET

    tenant = uuid.uuid4().hex
    chroma.post("/api/v2/tenants", json={"name": tenant}).raise_for_status()
    chroma.post(f"/api/v2/tenants/{tenant}/databases", json={"name": "shop"}).raise_for_status()
    certificate, key = write_certificate(tmp_path_factory.mktemp("tls"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with closing(chroma), ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield {
            "chroma_url": f"https://127.0.0.1:{server.server_port}",
            "chroma_token": TOKEN,
            "chroma_tenant": tenant,
            "chroma_database": "shop",
            "chroma_ca_file": certificate,
        }
        server.shutdown()


def test_the_vectors_go_to_the_tenants_database(corpus, local, open_index, guarded, chroma_url):
    corpus.fill(1, 3)
    index = open_index(local, changes=guarded)
    index.check_stores()
    index.refresh()
    assert len(index.by_meaning("crate", 5)) == 3
    count = f"{chroma_url}/api/v2/tenants/{guarded['chroma_tenant']}/databases/shop/collections_count"
    assert httpx.get(count, trust_env=False).json() == 1
    with pytest.raises(QuothError, match="has no database 'typo'"):
        open_index(local, changes={**guarded, "chroma_database": "typo"}).by_meaning("crate", 5)
    assert not index.refresh().rebuilt
    assert index._upkeep.table.space().size == 3


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"chroma_token": None}, r"wants a token \(status 401\)\. Set QUOTH_CHROMA_TOKEN"),
        ({"chroma_token": "hunter2"}, r"refused the token \(status 401\)"),
        ({"chroma_token": "hunter2\nx"}, "characters that a token cannot have"),
        ({"chroma_tenant": "typo"}, "has no database 'shop' of tenant 'typo'"),
        ({"chroma_ca_file": None}, r"TLS certificate that is not trusted .* QUOTH_CHROMA_CA_FILE"),
        ({"chroma_ca_file": __file__}, "cannot be read as a certificate"),
    ],
)
def test_each_fault_is_named(local, open_index, guarded, wrong, message):
    with pytest.raises(QuothError, match=message) as raised:
        open_index(local, changes=guarded | wrong).check_stores()
    assert "hunter2" not in str(raised.value)


def test_https_to_a_plain_server_is_a_failure_of_tls(local, open_index, chroma_url):
    with pytest.raises(QuothError, match="failed at TLS"):
        open_index(local, changes={"chroma_url": chroma_url.replace("http", "https")}).check_stores()
