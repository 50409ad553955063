"""Compare URLs, and remove the secrets in them."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

_WEB_SCHEME = re.compile(r"https?://", re.IGNORECASE)
# A password may contain any character. In `site.example:8080/@desk` the colon starts a port.
_PASSWORD = re.compile(
    r"((?:://|^)(?!(?:[^/:]*\.[^/:]*|localhost):\d+(?:[/?#\s]|$))[^/\s:\[]*):(?!//).{0,500}@"
)
_USER_WITHOUT_PASSWORD = re.compile(r"://[^/?#\s:@]+@")
_USER_INFO = re.compile(r"^(https?://)[^/?#]*@", re.IGNORECASE)
_PARAMETER = re.compile(r"([?&;#])([\w.\[\]-]{1,60})=")
# A parameter of a URL that is itself the percent-encoded value of a parameter.
_NESTED_PARAMETER = re.compile(r"(%3F|%26)([\w.-]{1,60})%3D", re.IGNORECASE)
_VALUE = re.compile(r"[^&#\s]*")
_NESTED_VALUE = re.compile(r"(?:(?!%26)[^&#\s])*")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_NAME_PART = re.compile(
    r"\w*(?:token|secret|password|passwd|passcode|passphrase|signature|credentials?)"
    r"|pass|pwd?|psk|o?auth|authori[sz]ation|authentication|bearer|jwt|sig|hmac|otp"
)
_SECRET_NAME_SUFFIX = re.compile(
    r"(?:api|access|auth|app|client|consumer|feed|rss|user|private|secret|pass|licen[cs]e"
    r"|subscription|subscriber|member)(?:key|code)(?:id)?$|sess(?:ion)?(?:id|key)$"
)
# These hold an article's or a section's id on some sites, so only a random value is a secret.
_AMBIGUOUS_NAME = re.compile(r"\w*key|k|code|hash|sid|session|ticket|access|appid")
_MAX_SAMPLE_LENGTH = 100
_RANDOM_VALUE = re.compile(r"[\w%+=]{16}|(?=.{12})(?=.*[A-Z])(?=.*[a-z]).*\d|[\da-f-]{32}")

_SECRET_PATH_SEGMENT = re.compile(
    r"(/(?:token|(?:api[-_]?)?key|auth|secret|private)/)(?=[A-Za-z_]*\d)\w{12,}+(?!-)"
)
# A whole path segment or parameter value that looks random, whatever its name.
_RANDOM_STRING = re.compile(
    r"(?<=[/=])(?<!//)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{24,}+(?![\w-])", re.IGNORECASE
)
_URL_IN_TEXT = re.compile(r"://[^\s\"<>\\]+")

_EDITION_PREFIX = re.compile(r"^(?:(?:www\d?|m|amp|mobile)\.)+(?=.+\.)")
_AMP_CACHE = re.compile(
    r"^https?://(?:[^/]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)/(?:s/)?"
)
_REDIRECT_WRAPPER = re.compile(
    r"https?://[^/]+(?:/[\w-]+)?/(?:url|redirect|apiclick\.aspx|l\.php)/?"
    r"\?(?:[^&]*&)*?(?:url|q|u)=(https?(?::|%3[Aa])[^&]+)"
)
_AMP_IN_PATH = re.compile(
    r"(?<=[-_]\d)/amp/1/?$|(?<=\d{3})/amp/1/?$|/amp(?=/|$)|/lite/?$|(?<=/)amp[_-](?=articleshow)"
    r"|[.-]amp(?=\.html?$|/?$)|/amp\.html?$|/index\.html?$",
    re.IGNORECASE,
)
_TRACKING_NAME = re.compile(
    r"(?:utm|ref|mtm|itm|amp|_ga|_gl)(?:_.*)?|\w*clid|[gw]braid|gad_source|igsh(?:id)?|mc_[ce]id"
    r"|(?:pk|at|ns)_(?:campaign|source|medium|kwd|mchannel|link\w*|custom\d|format|ptr_name|fee)"
    r"|ocid|cmpid|ncid|icid|ito|pfrom|referr?er|usqp|_amp|isamp|_hsenc|_hsmi|mibextid|oc|ceid"
)
# These hold an article's id on some sites, so their value decides.
_CHANNEL_NAMES = frozenset({"src", "source", "from", "via", "medium", "output", "outputtype"})
_CHANNEL_VALUE = re.compile(r"rss|feed|amp|home|top|share|social|whatsapp|facebook|twitter|google")
_SERIAL_NUMBER = re.compile(r"[A-Za-z]{0,4}[-_]?\d[\d/-]*")


def is_web_url(text: str) -> bool:
    return bool(_WEB_SCHEME.match(text))


def unwrap_redirect(url: str) -> str:
    """Return the target of a click-tracking URL such as `/url?url=TARGET`, or else `url`."""
    match = _REDIRECT_WRAPPER.match(url)
    return unquote(match[1]) if match else url


def make_url_key(url: str) -> str:
    """Return a key that ignores the scheme, `www`, AMP variants, tracking and secrets."""
    url = _AMP_CACHE.sub("https://", unwrap_redirect(url.strip()))
    try:
        parts = urlsplit(url if "//" in url else f"//{url}")
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url
    if not parts.hostname:
        return url
    host = _EDITION_PREFIX.sub("", parts.hostname.rstrip("."))
    path = unquote(parts.path, errors="backslashreplace").partition(";jsessionid=")[0]
    if any(marker in path.lower() for marker in ("amp", "/lite", "/index")):
        path = _AMP_IN_PATH.sub("", path)
    if path.startswith("/g/") and path.count("/") > 2:
        # Dainik Bhaskar serves each article both with and without this prefix.
        path = path.removeprefix("/g")
    key = host + port + path.rstrip("/")
    if parts.query:
        pairs = parse_qsl(parts.query.replace("&amp;", "&"), True, errors="backslashreplace")
        if identifying := sorted(pair for pair in pairs if _is_identifying(*pair)):
            key += f"?{urlencode(identifying)}"
    # Single-page sites keep the article's path in the fragment.
    return f"{key}#{parts.fragment}" if parts.fragment[:1] in ("!", "/") else key


def _is_identifying(name: str, value: str) -> bool:
    if _is_secret(name, value) or (not value and _AMBIGUOUS_NAME.fullmatch(name.lower())):
        return False
    name = name.lower()
    if name in _CHANNEL_NAMES:
        return not _CHANNEL_VALUE.match(value.lower())
    if name in ("ref", "ref_id", "ref_no"):
        return bool(_SERIAL_NUMBER.fullmatch(value))
    return not _TRACKING_NAME.fullmatch(name)


def is_article_url(url: str) -> bool:
    """Return False for a home page, and for a value that is no URL, such as "print"."""
    key = make_url_key(url)
    return "/" in key or "?" in key


def _is_secret(name: str, value: str) -> bool:
    parts = [part.lower() for part in _NAME_PART.findall(name)]
    joined = "".join(parts)
    if any(map(_SECRET_NAME_PART.fullmatch, parts)) or _SECRET_NAME_SUFFIX.search(joined):
        return True
    return bool(
        _AMBIGUOUS_NAME.fullmatch(joined) and _RANDOM_VALUE.match(value[:_MAX_SAMPLE_LENGTH])
    )


def _replace_secret_values(text: str, replacement: str) -> str:
    if "=" not in text:
        return text
    for parameter, value_pattern in ((_PARAMETER, _VALUE), (_NESTED_PARAMETER, _NESTED_VALUE)):
        pieces: list[str] = []
        position = 0
        for match in parameter.finditer(text):
            if match.start() < position:
                continue
            prefix = value_pattern.match(text, match.end(), match.end() + _MAX_SAMPLE_LENGTH)
            if prefix and prefix[0] and _is_secret(match[2], prefix[0]):
                pieces += (text[position : match.end()], replacement)
                position = (value_pattern.match(text, match.end()) or prefix).end()
        text = "".join(pieces) + text[position:]
    return text


def redact_secrets(text: str) -> str:
    """Replace passwords and access tokens in a URL, or a message with URLs, by `***`."""
    text = _redact_named_secrets(text)
    return _RANDOM_STRING.sub("***", text) if "://" in text else text


def _redact_named_secrets(text: str) -> str:
    text = _USER_WITHOUT_PASSWORD.sub("://***@", _PASSWORD.sub(r"\1:***@", text))
    return _SECRET_PATH_SEGMENT.sub(r"\1***", _replace_secret_values(text, "***"))


def redact_url_secrets(text: str) -> str:
    """Redact the URLs in `text` only. A long random string stays: it may be an article's id."""
    if "://" not in text:
        return text
    return _URL_IN_TEXT.sub(lambda match: _redact_named_secrets(match[0]), text)


def strip_credentials(url: str) -> str:
    """Return `url` without its user name and password."""
    return _USER_INFO.sub(r"\1", _PASSWORD.sub(r"\1@", url)) if "@" in url else url


def strip_secrets(url: str) -> str:
    """Return `url` without its user name and password, and with empty access tokens."""
    return _SECRET_PATH_SEGMENT.sub(r"\1", _replace_secret_values(strip_credentials(url), ""))


def make_feed_key(url: str) -> str:
    """Return a key stricter than `make_url_key`: `?output=rss` or `/amp/` may select a feed."""
    return re.sub(r"^(?:https?://)?(?:www\.)?", "", strip_credentials(url.strip())).rstrip("/")


def get_site_name(url: str) -> str | None:
    """Return the host without a prefix such as `www`, or None if `url` has no valid host."""
    try:
        return _EDITION_PREFIX.sub("", urlsplit(url).hostname or "") or None
    except ValueError:
        return None


def resolve_link(base_url: str, link: str) -> str | None:
    """Return `link` as an absolute http or https URL without credentials, or else None."""
    link = link.strip()
    try:
        url = link if is_web_url(link) else link and urljoin(base_url, link)
    except ValueError:
        return None
    return strip_credentials(url) if is_web_url(url) else None
