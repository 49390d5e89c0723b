"""A proxy on loopback, and a certificate for the hosts that are played behind it."""

import select
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


def tls_for(folder, *names):
    """The certificate is left in the folder, as `cert`."""
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test -addext"
    listed = ",".join(f"DNS:{name}" for name in names)
    subprocess.run([*make.split(), f"subjectAltName={listed}"], cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert", folder / "key")
    return tls


class Tunnel(ThreadingTCPServer):
    """Speaks CONNECT and SOCKS 5. Whatever host is asked for, it leads to the loopback port `leads_to`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.leads_to, self.asked_for = None, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseRequestHandler):
    def handle(self):
        client, tunnel = self.request, self.server
        opening = client.recv(4096)
        if opening[0] == 5:
            client.sendall(b"\x05\x00")
            host, ready = client.recv(4096)[5:-2], b"\x05\x00\x00\x01" + bytes(6)
        else:
            host, ready = opening.split()[1].rpartition(b":")[0], b"HTTP/1.1 200 OK\r\n\r\n"
        tunnel.asked_for.append(host.decode())
        if tunnel.leads_to is None:
            client.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", tunnel.leads_to)) as server:
            client.sendall(ready)
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                (server if source is client else client).sendall(data)
