import pytest

from newsmerge.urls import make_url_key, redact_secrets, strip_secrets

BASE_URL = "https://sandesh.example/news/pul-1"


@pytest.mark.parametrize(
    "url",
    [
        "http://WWW.Sandesh.example:80/news/pul-1/",
        "https://m.sandesh.example/news/pul-1#comments",
        "https://amp.sandesh.example/amp/news/pul-1",
        "https://sandesh-example.cdn.ampproject.org/c/s/sandesh.example/news/pul-1/amp",
        "https://www.google.example/url?rct=j&url=https%3A%2F%2Fsandesh.example%2Fnews%2Fpul-1&ct=ga",
        "sandesh.example/news/pul%2D1",
        "https://sandesh.example/g/news/pul-1?access_token=abc",
        f"{BASE_URL}/amp/1",
        f"{BASE_URL}?amp=1",
        f"{BASE_URL}?outputType=amp",
        f"{BASE_URL}?utm_source=rss&amp;utm_medium=feed&fbclid=x&ref=home&src=top-lead",
    ],
)
def test_url_key_ignores_variants(url):
    assert make_url_key(url) == make_url_key(BASE_URL)


@pytest.mark.parametrize(
    ("path_a", "path_b"),
    [
        ("/a.html", "/a.amp.html"),
        ("/a/articleshow/5.cms", "/a/amp_articleshow/5.cms"),
        ("/a?id=5&page=2", "/a?page=2&id=5"),
        ("/पुल", "/%E0%A4%AA%E0%A5%81%E0%A4%B2"),
    ],
)
def test_url_key_equal_paths(path_a, path_b):
    assert make_url_key(BASE_URL + path_a) == make_url_key(BASE_URL + path_b)


@pytest.mark.parametrize(
    "template",
    ["?storyno={}", "?p={}", "?ref={}", "?src={}", "?{}", "/{}", "#/{}", "?source=story{}"],
)
def test_url_key_keeps_identifiers(template):
    assert make_url_key(BASE_URL + template.format(5)) != make_url_key(
        BASE_URL + template.format(6)
    )


def test_url_key_keeps_amp_inside_word():
    assert make_url_key(f"{BASE_URL}/relief-camp").endswith("relief-camp")


@pytest.mark.parametrize(
    "password", ["hunter2", "hun@ter2", "hun/ter2", "hun#ter2", "12/ter2", "a ter2"]
)
def test_password_is_redacted(password):
    url = f"https://desk:{password}@sandesh.example/rss?api_key=ter2&city=5"
    assert redact_secrets(url) == "https://desk:***@sandesh.example/rss?api_key=***&city=5"
    assert strip_secrets(url) == "https://sandesh.example/rss?api_key=&city=5"


def test_url_without_secrets_is_unchanged():
    url = "https://sandesh.example:8080/@desk/rss?key=5"
    assert redact_secrets(url) == strip_secrets(url) == url


@pytest.mark.parametrize(
    "name",
    [
        "auth", "api_token", "apiKey", "X-Amz-Signature", "client_secret", "sig", "accesskey",
        "authToken", "jwt", "subscription-key", "PHPSESSID", "user[password]", "feed_token",
    ],
)  # fmt: skip
@pytest.mark.parametrize("separator", ["?", "?a=1&", "?a=1&amp;", "#"])
def test_secret_parameter_is_removed(name, separator):
    url = f"{BASE_URL}{separator}{name}=hunter2&city=5"

    assert redact_secrets(f"cannot read {url} now") == f"cannot read {url} now".replace(
        "hunter2", "***"
    )
    assert strip_secrets(url) == url.replace("hunter2", "")
    assert make_url_key(strip_secrets(url)) == make_url_key(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://hunter2@sandesh.example/rss",
        "https://sandesh.example/token/hunter2A81bc09/rss",
        f"{BASE_URL};jsessionid=hunter2",
        f"{BASE_URL}?key=hunter2A81bc09d4e7f",
        f"{BASE_URL}?next=https%3A%2F%2Fvani.example%2Frss%3Ftoken%3Dhunter2%26city%3D5",
        f"{BASE_URL}?next=https://vani.example/rss?token=hunter2",
    ],
)
def test_secret_in_other_position_is_removed(url):
    assert "hunter2" not in redact_secrets(url) + strip_secrets(url)


@pytest.mark.parametrize(
    "query",
    ["author=ravi", "sid=4417", "keyword=pul", "passport=new", "id=5f8e0c1d2a3b4c5d6e7f8a9b"],
)
def test_ordinary_parameter_is_kept(query):
    url = f"{BASE_URL}?{query}"
    assert strip_secrets(url) == url


@pytest.mark.parametrize("template", ["/{}.xml", "?u={}"])
def test_random_value_is_redacted(template):
    url = BASE_URL + template
    assert redact_secrets(url.format("5f8e0c1d2a3b4c5d6e7f8a9b")) == url.format("***")
