"""A loopback HTTP server that notes the path of each request."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Noting(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"{}")

    do_POST = do_PUT = do_PATCH = do_GET

    def log_message(self, *_):
        pass


class Listener(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Noting)
        self.requests, self.url = [], f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
