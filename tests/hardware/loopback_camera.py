"""A network camera on loopback, which serves http and RTSP, and asks for a password."""

import base64
import contextlib
import socketserver
import struct
import threading
import time

import av

NAME, PASSWORD = "ana", "s3cr3t"
_LOGIN = base64.b64encode(f"{NAME}:{PASSWORD}".encode()).decode()
_SDP = "v=0\r\ns=table\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
_RTP_BYTES = 1400


def _rtp(unit, number, time_s):
    """One H.264 unit as RTP packets, interleaved in the RTSP connection."""
    pieces = [unit[at : at + _RTP_BYTES] for at in range(1, len(unit), _RTP_BYTES)]
    for index, piece in enumerate(pieces):
        is_last = index == len(pieces) - 1
        fragment = bytes([unit[0] & 0xE0 | 28, (index == 0) << 7 | is_last << 6 | unit[0] & 31])
        body = unit if len(pieces) == 1 else fragment + piece
        head = struct.pack(">BBHII", 0x80, 96, next(number) % 2**16, round(time_s * 90_000), 1)
        yield struct.pack(">cBH", b"$", 0, len(head + body)) + head + body


class _Handler(socketserver.StreamRequestHandler):
    def _request(self):
        lines = []
        while line := self.rfile.readline().decode().strip():
            lines.append(line)
        return lines

    def _answer(self, first, *headers, body=""):
        self.wfile.write("\r\n".join([first, *headers, "", body]).encode())

    def _as_http(self):
        self._answer("HTTP/1.0 200 OK", "Content-Type: multipart/x-mixed-replace; boundary=next")
        for _, jpeg in self.server.pictures():
            head = f"--next\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")

    def _as_rtsp(self):
        decoder, encoder = av.CodecContext.create("mjpeg", "r"), None
        number = iter(range(10**9))
        for time_s, jpeg in self.server.pictures():
            picture = decoder.decode(av.Packet(jpeg))[0].to_ndarray(format="bgr24")
            frame = av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format="yuv420p")
            if encoder is None:
                encoder = av.CodecContext.create("h264", "w")
                encoder.width, encoder.height, encoder.pix_fmt = (
                    frame.width,
                    frame.height,
                    "yuv420p",
                )
                encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "qp": "20"}
            frame.pts = round(time_s * 1000)
            for packet in encoder.encode(frame):
                for unit in bytes(packet).split(b"\0\0\1")[1:]:
                    self.wfile.write(b"".join(_rtp(unit.rstrip(b"\0"), number, time_s)))

    def handle(self):
        with contextlib.suppress(OSError):
            while lines := self._request():
                method, address, version = lines[0].split()
                same = [line for line in lines if line.startswith("CSeq")]
                if f"Authorization: Basic {_LOGIN}" not in lines:
                    challenge = 'WWW-Authenticate: Basic realm="camera"'
                    self._answer(f"{version} 401 Unauthorized", *same, challenge)
                elif "/video" not in address:
                    self._answer(f"{version} 404 Not Found", *same)
                elif method == "GET":
                    return self._as_http()
                else:
                    body = _SDP * (method == "DESCRIBE")
                    more = ["Session: 1", "Transport: RTP/AVP/TCP;unicast;interleaved=0-1"]
                    self._answer(
                        "RTSP/1.0 200 OK", *same, *more, f"Content-Length: {len(body)}", body=body
                    )
                if method in ("PLAY", "GET"):
                    return self._as_rtsp() if method == "PLAY" else None
        return None


class LoopbackCamera(socketserver.ThreadingTCPServer):
    """`picture_at` gives a JPEG for a time since `began_s`, and the first until that is set."""

    daemon_threads = True

    def __init__(self, picture_at):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.picture_at, self.began_s = picture_at, None
        self.connections, self.is_cut, self.is_silent = 0, False, False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def address(self, scheme, password=PASSWORD, path="video"):
        return f"{scheme}://{NAME}:{password}@127.0.0.1:{self.server_address[1]}/{path}"

    def pictures(self):
        self.connections, self.is_cut, connected_s = self.connections + 1, False, time.monotonic()
        while not self.is_cut:
            now = time.monotonic()
            if not self.is_silent:
                yield now - connected_s, self.picture_at(now - (self.began_s or now))
            time.sleep(0.1 - (time.monotonic() - connected_s) % 0.1)

    def server_close(self):
        self.is_cut = True
        self.shutdown()
        super().server_close()
