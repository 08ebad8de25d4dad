"""The bounds on connections, their time and the log. The server's clock is moved by the tests."""

import contextlib
import gc
import gzip
import http.client
import logging
import select
import socket
import time
import tracemalloc

import pytest
from aiohttp import web

from pimaze.web import connections, guard
from pimaze.web.api import ToyRoutes
from pimaze.web.connections import MAX_UNPAIRED, PAIRED_TIMEOUT, UNPAIRED_TIMEOUT
from pimaze.web.limits import MAX_BACKUP_BYTES
from pimaze.web.server import MAX_RECORDS
from tests.support import wait_for
from tests.web.support import Client, running_server

SWEEP_SECONDS = 0.45  # of real time, in which the server looks at its deadlines twice


@pytest.fixture
def call():
    """Opens a connection for a client, and sends these bytes."""
    with contextlib.ExitStack() as stack:

        def call(client, data=b""):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
            connection.settimeout(30)
            connection.bind((client.address, 0))
            connection.connect(("127.0.0.1", client.port))
            with contextlib.suppress(ConnectionError):
                connection.sendall(data)
            return connection

        yield call


@pytest.fixture
def bulk_client(tmp_path, monkeypatch):
    """Of a server whose route for a restore only counts bytes, and which has a large answer."""

    async def count(request):
        return web.json_response(len(await request.read()))

    async def large(request):
        return web.Response(body=bytes(MAX_BACKUP_BYTES))

    async def fail(request):
        raise RuntimeError("a fault")

    routes = [web.post(guard.RESTORE, count), web.get("/large", large), web.get("/fail", fail)]
    monkeypatch.setattr(ToyRoutes, "routes", lambda _: routes)
    with running_server(tmp_path) as client:
        # Wait until it has put its filter on the log's handlers, which pytest detaches for a
        # moment between set-up and the test.
        client.ask("/")
        yield client


def head(client, path, length=None):
    lines = [f"{'GET' if length is None else 'POST'} {path} HTTP/1.1"]
    lines += [f"Host: 127.0.0.1:{client.port}", f"Origin: {client.origin}"]
    lines += [f"Cookie: {guard.COOKIE}={client.token}", f"Content-Length: {length or 0}"]
    return "\r\n".join([*lines, "", ""]).encode()


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def is_closed(connection):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return bool(poll.poll(0))


def pass_time(client, seconds):
    time.sleep(SWEEP_SECONDS)
    client.clock.sleep(seconds)
    time.sleep(SWEEP_SECONDS)


def stalls(client, path):
    return b"", head(client, "/")[:30], head(client, path, 100) + b"{"


def test_an_unpaired_connection_has_one_request_and_a_short_time(client, call):
    stranger = Client(client.port)
    served = call(stranger, head(stranger, "/"))
    assert answer_on(served).read()
    wait_for(lambda: is_closed(served))
    stalled = [call(stranger, data) for data in stalls(stranger, "/api/pairing/enter")]
    pass_time(client, UNPAIRED_TIMEOUT - 1)
    assert not any(map(is_closed, stalled))
    for connection in stalled:
        connection.send(b"G")  # a trickle earns no time
    client.clock.sleep(2)
    wait_for(lambda: all(map(is_closed, stalled)))


def test_a_paired_connection_that_idles_stalls_or_trickles_is_closed(client, call):
    stalled = [call(client, head(client, "/")) for _ in range(3)]
    for connection, data in zip(stalled, stalls(client, "/api/check"), strict=True):
        answer_on(connection).read()
        connection.sendall(data)
    pass_time(client, PAIRED_TIMEOUT - 1)
    assert not any(map(is_closed, stalled))
    for connection in stalled[1:]:
        connection.send(b" ")
    pass_time(client, 2)
    wait_for(lambda: all(map(is_closed, stalled)), timeout=10)


def test_a_crowd_of_unpaired_connections_shuts_out_nobody_and_logs_nothing(client, call, caplog):
    body, family = b'{"rows": ["S.G"]}', Client(client.port, address="127.0.0.2")
    sending = call(client, head(client, "/") + head(client, "/api/check", len(body)))
    answer_on(sending).read()
    arriving, stranger = call(family), Client(client.port)
    crowd = [call(stranger, data) for data in stalls(stranger, "/api/pairing/enter") * 120]
    wait_for(lambda: sum(not is_closed(each) for each in crowd) < MAX_UNPAIRED)
    assert client.ask("/api/hello").status == 200
    sending.sendall(body)
    arriving.sendall(head(family, "/"))
    assert (answer_on(sending).status, answer_on(arriving).status) == (200, 200)
    client.clock.sleep(UNPAIRED_TIMEOUT + 1)
    wait_for(lambda: all(map(is_closed, crowd)))
    assert not caplog.records


def test_paired_connections_are_bounded_too(client, call, monkeypatch):
    monkeypatch.setattr(connections, "MAX_PAIRED", 3)
    statuses = [answer_on(call(client, head(client, "/icon.svg"))).status for _ in range(4)]
    assert statuses == [200, 200, 200, 429]


def test_a_slow_upload_of_the_largest_backup_gets_through(bulk_client, call):
    client, piece = bulk_client, bytes(MAX_BACKUP_BYTES // 4)
    connection = call(client, head(client, guard.RESTORE, MAX_BACKUP_BYTES) + piece)
    for _ in range(3):
        pass_time(client, PAIRED_TIMEOUT - 5)
        connection.sendall(piece)
    assert int(answer_on(connection).read()) == MAX_BACKUP_BYTES
    too_large = call(client, head(client, guard.RESTORE, MAX_BACKUP_BYTES + 1))
    assert answer_on(too_large).status == 413


def test_an_answer_may_be_read_slowly_but_not_left_unread(bulk_client, call):
    client = bulk_client
    slow, unread = (answer_on(call(client, head(client, "/large"))) for _ in range(2))
    for _ in range(2):
        pass_time(client, PAIRED_TIMEOUT - 5)
        slow.read(MAX_BACKUP_BYTES // 4)
    assert len(slow.read()) == MAX_BACKUP_BYTES // 2
    with unread, pytest.raises((http.client.IncompleteRead, ConnectionError)):
        unread.read()


def test_a_revoked_pages_upload_is_told_why_it_is_refused(client):
    assert Client(client.port, "revoked").ask("/api/import", bytes(2**22)).status == 401


def test_malformed_requests_log_nothing_and_a_fault_only_a_few_times(bulk_client, call, caplog):
    start = head(bulk_client, "/")[:-2]
    malformed = b"\x16\x03\x01\r\n\r\n", b"GET / HTTP/9\r\n\r\n", start + b"x" * 9000 + b"\r\n\r\n"
    for data in *malformed, start + b"Content-Length: -1\r\n\r\n":
        assert answer_on(call(bulk_client, data)).status == 400
    unanswered = [call(bulk_client, head(bulk_client, url)) for url in ("http://[", "http://a:x/")]
    pass_time(bulk_client, PAIRED_TIMEOUT + 1)
    wait_for(lambda: all(map(is_closed, unanswered)))
    gc.collect()  # asyncio logs a task's error as the task is freed
    assert not caplog.records
    most, seconds = MAX_RECORDS
    for spell in 1, 2:
        assert {bulk_client.ask("/fail").status for _ in range(3 * most)} == {500}
        assert [record.levelno for record in caplog.records] == [logging.ERROR] * most * spell
        bulk_client.clock.sleep(seconds)


@pytest.mark.parametrize("is_paired", [True, False])
def test_a_compressed_request_is_refused_and_never_inflated(client, is_paired):
    sender, body = Client(client.port, is_paired and client.token), gzip.compress(bytes(2**24))
    path = guard.UPLOAD if is_paired else "/api/pairing/enter"
    sender.ask("/")
    tracemalloc.start()
    try:
        answer = sender.ask(path, body, **{"Content-Encoding": "gzip"})
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (answer.status, "compressed" in answer.json["error"]) == (415, True)
    assert peak < 2**20
