import json


def test_the_table_fits_the_terminal_and_has_every_parameter(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    text = cli("plugins")[1]
    assert max(map(len, text.splitlines())) <= 100
    for row in json.loads(cli("plugins", "--json")[1])["plugins"]:
        assert " ".join(row.values()).strip() in " ".join(text.split())
