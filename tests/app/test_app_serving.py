"""The process: whom it answers, and what it leaves behind."""

import os
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pandas as pd
import pytest
from app_driving import User, running_app, wait_until

SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


def answer(address, headers, path="/", method="GET"):
    connection = HTTPConnection("127.0.0.1", port := urlsplit(address).port, timeout=120)
    try:
        connection.request(method, path, headers={k: v.format(port) for k, v in headers.items()})
        return connection.getresponse()
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("headers", "is_allowed"),
    [
        ({"Origin": "http://127.0.0.1:{}"}, True),
        ({"Host": "localhost:{}", "Origin": "http://localhost:{}"}, True),
        ({"Host": "site.example:{}", "Origin": "http://site.example:{}"}, False),
        ({"Origin": "http://site.example"}, False),
        ({"Origin": "http://127.0.0.1:1"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "cross-site"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
    ],
    ids=str,
)
def test_only_its_own_page_is_answered(address, headers, is_allowed):
    statuses = (
        answer(address, headers).status,
        answer(address, headers | SOCKET, "/websocket/").status,
    )
    assert statuses == ((200, 101) if is_allowed else (403, 403))


def test_the_page_may_load_nothing_from_elsewhere_and_not_be_framed(address):
    policy = answer(address, {}).headers["Content-Security-Policy"]
    assert "default-src 'self';" in policy and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Content-Length": "2000000001"}, 413), ({"Transfer-Encoding": "chunked"}, 411)],
)
def test_the_upload_limit_is_enforced(address, headers, status):
    assert answer(address, headers, "/session/a/upload/b", "POST").status == status


def test_a_page_cannot_name_a_file_to_open(user, tmp_path):
    (path := tmp_path / "other.csv").write_text("a,b\n1,x\n2,y\n")
    user.page.evaluate(
        "datapath => Shiny.setInputValue('data_file', [{name: 'a', datapath}])",
        str(path),
    )
    user.open("Tune")
    user.open("Fit")
    assert "No data yet" in user.text()


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_uploads_are_removed_at_the_end(context, plugins, tmp_path, iris, name):
    (temporary := tmp_path / "temporary").mkdir()
    for file in ("first.csv", "second.csv"):
        iris.to_csv(tmp_path / file, index=False)
    with running_app(tmp_path / "first.csv", paths=plugins, TMPDIR=temporary) as (process, address):
        user, other = (User(context.new_page(), address) for _ in range(2))
        assert user.text("h1").endswith("first.csv")
        for each in (user, other):
            each.upload("data_file", tmp_path / "second.csv")
        assert len(list(temporary.rglob("*.csv"))) == 2
        other.page.close()
        wait_until(lambda: sum(len(files) for _, _, files in os.walk(temporary)) == 1)

        user.open("Fit")
        user.set("learner", "Endless", wait=False)
        user.find("progress[value]").first.wait_for()
        process.send_signal(getattr(signal, name))
        assert process.wait(120) == 0
        user.page.get_by_text("The app has ended").wait_for()
    assert not list(temporary.iterdir()) and (tmp_path / "first.csv").exists()


def test_a_port_in_use_is_named(cli):
    pytest.importorskip("shiny", reason="the app needs the extra app")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = cli("app", "--no-browser", "--port", port := taken.getsockname()[1])
    assert status == 2 and f"cannot use port {port}" in errors


def test_the_extra_is_named_where_it_is_missing(cli, monkeypatch):
    monkeypatch.setattr("ported.cli.app.find_spec", lambda name: None)
    status, _, errors = cli("app")
    assert status == 2 and "ported[app]" in errors


def test_it_starts_with_the_sheet_that_is_named(context, tmp_path, iris):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        iris.to_excel(book, sheet_name="all", index=False)
        iris[::5].to_excel(book, sheet_name="some", index=False)
    with running_app(f"{path}:some") as (_, address):
        assert "30 rows, 5 columns" in User(context.new_page(), address).text()
