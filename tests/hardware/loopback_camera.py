"""A network camera on loopback. It serves http and RTSP, encrypted if it is given a certificate.

Like the common ones, it locks its account after five wrong logins, checks the order of an RTSP
session, and sends a keyframe only now and then.
"""

import base64
import contextlib
import hashlib
import itertools
import socket
import socketserver
import ssl
import struct
import threading
import time
from datetime import UTC, datetime
from urllib.parse import urlsplit
from urllib.request import parse_http_list, parse_keqv_list

import av
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

NAME, PASSWORD = "ana", "s3cr3t"
LOCKS_AFTER = 5
_REALM, _NONCE, _SESSION = "camera", "4f2a", "12345678"
_SDP = (
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=table\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
    "a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:track1\r\n"
)
_RTP_BYTES = 1400
_TLS_HANDSHAKE = b"\x16"


def self_signed(file):
    """A server's TLS context. As on many cameras, the certificate is old and for another name."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "IP Camera")])
    valid = (datetime(2015, 1, 1, tzinfo=UTC), datetime(2018, 1, 1, tzinfo=UTC))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    file.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(file)
    return context


def _md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


def _rtp(unit, number, time_s):
    """One H.264 unit as RTP packets, interleaved in the RTSP connection."""
    pieces = [unit[at : at + _RTP_BYTES] for at in range(1, len(unit), _RTP_BYTES)]
    for index, piece in enumerate(pieces):
        is_last = index == len(pieces) - 1
        fragment = bytes([unit[0] & 0xE0 | 28, (index == 0) << 7 | is_last << 6 | unit[0] & 31])
        body = unit if len(pieces) == 1 else fragment + piece
        head = struct.pack(">BBHII", 0x80, 96, next(number) % 2**16, round(time_s * 90_000), 1)
        yield struct.pack(">cBH", b"$", 0, len(head + body)) + head + body


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        self._is_set_up = False
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            self.server.visits += 1
            if tls := self.server.tls:
                self.request = stack.enter_context(tls.wrap_socket(self.request, server_side=True))
            elif self.request.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                self.request.recv(2**16)
                return
            lines = map(str.strip, stack.enter_context(self.request.makefile()))
            while request := list(itertools.takewhile(bool, lines)):
                self._method, self._target, self._version = request[0].split()
                self._headers = dict(line.split(": ", 1) for line in request[1:])
                self.server.requests.append(self._headers)
                self._serve()
                if self._method == "GET":
                    return

    def _answer(self, status, *headers, body="", is_endless=False):
        if "CSeq" in self._headers:
            headers += (f"CSeq: {self._headers['CSeq']}",)
        else:
            headers += ("Connection: close",)
        if not is_endless:
            headers += (f"Content-Length: {len(body)}",)
        self.request.sendall(
            "\r\n".join([f"{self._version} {status}", *headers, "", body]).encode()
        )

    def _is_the_right_login(self, login):
        kind, _, given = login.partition(" ")
        if kind != self.server.login_kind:
            return False
        if kind == "Basic":
            return base64.b64decode(given).decode() == f"{NAME}:{self.server.password}"
        fields = parse_keqv_list(parse_http_list(given))
        secret = _md5(NAME, _REALM, self.server.password)
        wanted = _md5(secret, _NONCE, _md5(self._method, self._target))
        return (fields["uri"], fields["response"]) == (self._target, wanted)

    def _is_let_in(self):
        if login := self._headers.get("Authorization"):
            self.server.wrong_logins += not self._is_the_right_login(login)
        return login and self._is_the_right_login(login) and self.server.wrong_logins < LOCKS_AFTER

    def _serve(self):
        server, path = self.server, urlsplit(self._target).path
        if path == "/cgi":  # it takes its password after a ?, and refuses it with an ordinary page
            server.wrong_logins += 1
            self._answer("200 OK", "Content-Type: text/html", body="<p>Wrong password</p>")
        elif not self._is_let_in():
            challenge = f'{server.login_kind} realm="{_REALM}", nonce="{_NONCE}"'
            self._answer("401 Unauthorized", f"WWW-Authenticate: {challenge}")
        elif path in server.redirects:
            self._answer("302 Found", f"Location: {server.redirects[path]}")
        elif path not in ("/video", "/video/track1"):
            self._answer("404 Not Found")
        elif self._method == "GET":
            self._as_http()
        else:
            self._in_rtsp_session()

    def _in_rtsp_session(self):
        session, transport = f"Session: {_SESSION}", self._headers.get("Transport", "")
        if self._method == "OPTIONS":
            self._answer("200 OK", "Public: OPTIONS, DESCRIBE, SETUP, PLAY, TEARDOWN")
        elif self._method == "DESCRIBE":
            self._answer("200 OK", "Content-Type: application/sdp", body=_SDP)
        elif self._method == "SETUP" and "RTP/AVP/TCP" in transport:
            self._is_set_up = True
            self._answer("200 OK", session, f"Transport: {transport}")
        elif self._method == "SETUP":
            self._answer("461 Unsupported Transport")
        elif not self._is_set_up or self._headers.get("Session") != _SESSION:
            self._answer("454 Session Not Found")
        else:
            self._answer("200 OK", session)
            if self._method == "PLAY":
                self._as_rtsp()

    def _as_http(self):
        kind = "Content-Type: multipart/x-mixed-replace; boundary=next"
        self._answer("200 OK", kind, is_endless=True)
        for _, jpeg in self.server.pictures():
            head = f"--next\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.request.sendall(head.encode() + jpeg + b"\r\n")

    def _as_rtsp(self):
        decoder, encoder = av.CodecContext.create("mjpeg", "r"), None
        number = itertools.count()
        for time_s, jpeg in self.server.pictures():
            picture = decoder.decode(av.Packet(jpeg))[0].to_ndarray(format="bgr24")
            frame = av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format="yuv420p")
            if encoder is None:
                encoder = av.CodecContext.create("h264", "w")
                encoder.width, encoder.height = frame.width, frame.height
                encoder.pix_fmt = "yuv420p"
                encoder.gop_size = round(self.server.keyframe_every_s * self.server.rate)
                encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "qp": "20"}
            frame.pts = round(time_s * 1000)
            for packet in encoder.encode(frame):
                for unit in bytes(packet).split(b"\0\0\1")[1:]:
                    self.request.sendall(b"".join(_rtp(unit.rstrip(b"\0"), number, time_s)))


class LoopbackCamera(socketserver.ThreadingTCPServer):
    """`picture_at` gives a JPEG for a time since `began_s`, and the first until that is set."""

    daemon_threads = True

    def __init__(self, picture_at):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.picture_at, self.began_s, self.rate, self.keyframe_every_s = picture_at, None, 10, 1
        self.tls, self.password, self.login_kind, self.redirects = None, PASSWORD, "Digest", {}
        self.connections, self.is_cut, self.is_silent = 0, False, False
        self.visits, self.wrong_logins, self.requests = 0, 0, []  # the headers of each
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def origin(self, scheme):
        return f"{scheme}://127.0.0.1:{self.server_address[1]}"

    def address(self, scheme, password=PASSWORD, path="video"):
        return f"{scheme}://{NAME}:{password}@127.0.0.1:{self.server_address[1]}/{path}"

    def pictures(self):
        self.connections, self.is_cut, connected_s = self.connections + 1, False, time.monotonic()
        while not self.is_cut:
            now = time.monotonic()
            if not self.is_silent:
                yield now - connected_s, self.picture_at(now - (self.began_s or now))
            time.sleep(1 / self.rate - (time.monotonic() - connected_s) % (1 / self.rate))
        raise ConnectionAbortedError

    def server_close(self):
        self.is_cut = True
        self.shutdown()
        super().server_close()
