import http.server
import io
import threading
import zipfile

import cv2
import numpy as np
import pytest
from support.commands import refusal, saliency
from support.inputs import noise


def archive(count):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as members:
        for index in range(count):
            for folder, image in (
                ("image_2", noise(8, 8, index)),
                ("instance", np.full((8, 8), 6657, np.uint16)),
            ):
                members.writestr(
                    f"training/{folder}/{index:06d}_10.png", cv2.imencode(".png", image)[1].tobytes()
                )
        members.writestr("testing/image_2/000000_10.png", b"not needed")
    return content.getvalue()


@pytest.fixture
def server():
    whole = archive(200)
    flipped = whole[:100] + bytes([whole[100] ^ 1]) + whole[101:]
    bodies = {
        "/whole": whole,
        "/cut": whole[:5000],
        "/flipped": flipped,
        "/other": archive(3),
        "/page": b"<html>",
    }

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path not in bodies:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", len(whole if self.path == "/cut" else bodies[self.path]))
            self.end_headers()
            self.wfile.write(bodies[self.path])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_download_becomes_the_default_input(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert "100%" in saliency("download", "kitti", "--url", f"{server}/whole").stderr
    assert "already" in saliency("download", "kitti", "--url", f"{server}/missing").stdout
    assert "KITTI semantics" in saliency("evaluate", "--models", "sr", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "Not Found"),
        ("cut", "broke off"),
        ("flipped", "CRC"),
        ("other", "lacks"),
        ("page", "damaged"),
    ],
)
def test_a_bad_download_leaves_nothing(path, cause, server, tmp_path):
    assert cause in refusal("download", "kitti", tmp_path, "--url", f"{server}/{path}")
    assert not list(tmp_path.iterdir())
