"""Serves a folder on loopback, plays its game in headless Chromium until the game
prints its totals, and saves browser.png there. Usage: browser.py FOLDER"""

import base64
import functools
import http.server
import json
import os
import signal
import subprocess
import sys
import threading

folder = sys.argv[1]
handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
server = http.server.HTTPServer(("127.0.0.1", 0), handler)
threading.Thread(target=server.serve_forever, daemon=True).start()

flags = """--headless --remote-debugging-pipe --use-angle=swiftshader --enable-unsafe-swiftshader
    --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --window-size=960,740""".split() + [f"--user-data-dir={folder}/profile"]
if os.geteuid() == 0:
    flags.append("--no-sandbox")  # Chromium refuses to start as root otherwise
# Its debugging protocol is on descriptors 3 and 4, as JSON messages that end in a zero byte.
browser = subprocess.Popen(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 1>&2', "sh", *flags],
                           stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def receive():
    text = bytearray()
    while (byte := browser.stdout.read(1)) != b"\0":
        text += byte or sys.exit("Chromium ended early")
    return json.loads(text)


def call(method, tab=None, **params):
    message = {"id": 1, "method": method, "params": params} | ({"sessionId": tab} if tab else {})
    browser.stdin.write(json.dumps(message).encode() + b"\0")
    browser.stdin.flush()
    while "id" not in (reply := receive()):
        pass
    return reply["result"]


signal.signal(signal.SIGALRM, lambda *_: sys.exit("the game did not finish in five minutes"))
signal.alarm(300)
try:
    target = call("Target.createTarget", url="about:blank")["targetId"]
    tab = call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
    call("Runtime.enable", tab)
    call("Page.navigate", tab, url=f"http://127.0.0.1:{server.server_port}/index.html?frames=200")
    line = ""
    while not line.startswith("Shot: peak"):  # the last line of the totals
        event = receive()
        if event.get("method") == "Runtime.exceptionThrown":
            sys.exit(json.dumps(event["params"]))
        if event.get("method") == "Runtime.consoleAPICalled":
            print(line := str(event["params"]["args"][0].get("value")))
    with open(f"{folder}/browser.png", "wb") as png:
        png.write(base64.b64decode(call("Page.captureScreenshot", tab)["data"]))
finally:
    browser.terminate()
