import pytest

from newsmerge.errors import NotFoundError, UsageError


def test_add_never_overwrites_without_replace(desk):
    desk.watchlists.add("Client A", "बाढ़")
    with pytest.raises(UsageError, match="exists"):
        desk.watchlists.add("client  a", "सूखा")
    desk.watchlists.add("Client A", "सूखा", replace=True)
    assert [watchlist.query for watchlist in desk.watchlists.list()] == ["सूखा"]


@pytest.mark.parametrize(
    ("name", "query"), [(" ", "बाढ़"), ("a", "-बाढ़"), ("a", "state:x"), ("a", 1)]
)
def test_add_invalid(desk, name, query):
    with pytest.raises(UsageError):
        desk.watchlists.add(name, query)


def test_watchlist_commands(run_cli, desk):
    run_cli("watchlists", "add", "आपदा", "बाढ़", "OR", "भूकंप")
    assert "बाढ़ OR भूकंप" in run_cli("watchlists").stdout
    assert "बाढ़ OR भूकंप" in run_cli("watchlists", "remove", "आपदा").stderr
    with pytest.raises(NotFoundError):
        desk.watchlists.get("आपदा")
