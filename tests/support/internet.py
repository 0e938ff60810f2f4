"""A stand-in for the web and for DNS on this machine, so that no look-up leaves it."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingUDPServer

import dns.message
import dns.rcode
import dns.resolver
import dns.rrset
import trustme


class Internet:
    """`pages` maps an address to its text or to where it redirects. `records` maps "name TYPE" to a list."""

    def __init__(self, folder, monkeypatch):
        self.pages, self.records, self.asked, self.impostors = {}, {}, [], set()
        self.authority, self.ca_file = trustme.CA(), folder / "internet-ca.pem"
        self.authority.cert_pem.write_to_path(self.ca_file)
        self.servers = [ThreadingHTTPServer(("127.0.0.1", 0), _Proxy), ThreadingUDPServer(("127.0.0.1", 0), _Names)]
        proxy, names = (server.server_address[1] for server in self.servers)
        for name in ("https_proxy", "http_proxy", "all_proxy", "no_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, "" if name == "no_proxy" else f"http://127.0.0.1:{proxy}")
        resolver = dns.resolver.Resolver(configure=False)
        resolver.port, resolver.nameservers = names, ["127.0.0.1"]
        monkeypatch.setattr(dns.resolver, "default_resolver", resolver)

    def __enter__(self):
        for server in self.servers:
            server.internet = self
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        for server in self.servers:
            server.shutdown()
            server.server_close()


class _Proxy(BaseHTTPRequestHandler):
    """It answers for every host itself, with a certificate that is only trusted if the host is no impostor."""

    origin = ""

    def do_CONNECT(self):
        internet, host = self.server.internet, self.path.partition(":")[0]
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (trustme.CA() if host in internet.impostors else internet.authority).issue_cert(host).configure_cert(context)
        self.send_response(200)
        self.end_headers()
        try:
            with context.wrap_socket(self.connection, server_side=True) as self.request:
                self.origin = f"https://{host}"
                self.setup()
                self.handle_one_request()
                self.finish()
        except OSError:
            pass
        self.close_connection = True

    def do_GET(self):
        self.server.internet.asked.append(self.origin + self.path)
        page = self.server.internet.pages.get(self.origin + self.path.partition("?")[0], "")
        self.send_response(302 if page.startswith("http") else 200 if page else 404)
        if page.startswith("http"):
            self.send_header("Location", page)
        self.send_header("Content-Length", str(len(page.encode())))
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *args):
        pass


class _Names(BaseRequestHandler):
    def handle(self):
        data, socket = self.request
        query = dns.message.from_wire(data)
        (question,), response = query.question, dns.message.make_response(query)
        records = self.server.internet.records.get(f"{str(question.name).rstrip('.')} {question.rdtype.name}")
        if records:
            response.answer.append(dns.rrset.from_text_list(question.name, 60, "IN", question.rdtype, records))
        else:
            response.set_rcode(dns.rcode.NXDOMAIN)
        socket.sendto(response.to_wire(), self.client_address)
