"""Decide whether two names are one outlet. No I/O.

A wrong match would print a quotation under the wrong name, so a shared site alone is no evidence.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from newsmerge.lang.hi.outlet_names import (
    extract_brand_names,
    has_section_suffix,
    make_consonant_key,
)
from newsmerge.urls import get_site_name

MIN_KEY_LENGTH = 4

_MULTI_OUTLET_SITE = re.compile(
    r"(?:^|\.)(?:google|msn|bing|yahoo|dailyhunt|dhunt|newspointapp|inshorts|flipboard|feedburner"
    r"|pressreader|readwhere|magzter|archive|facebook|youtube|twitter|x|ampproject)\.[a-z.]{2,6}$"
)
_HOST_NAME = re.compile(r"(?:[a-z0-9-]+\.)*?([a-z0-9-]+)\.(?:(?:co|org|net)\.[a-z]{2}|[a-z]{2,})")


def get_outlet_site(url: str | None) -> str | None:
    """Return the host of `url`, or None if it is an aggregator that carries many outlets."""
    site = get_site_name(url) if url else None
    return None if site and _MULTI_OUTLET_SITE.search(site) else site


def _make_host_key(host: str | None) -> str | None:
    match = _HOST_NAME.fullmatch(host.lower()) if host else None
    return make_consonant_key(match[1]) if match else None


@dataclass(frozen=True)
class OutletIdentity:
    name: str
    site: str | None

    @cached_property
    def brands(self) -> list[str]:
        return extract_brand_names(self.name)

    @cached_property
    def spelling(self) -> str:
        """`host`, `latin` or `devanagari`."""
        if _make_host_key(self.name):
            return "host"
        return "latin" if self.name.isascii() else "devanagari"

    @cached_property
    def key(self) -> str | None:
        key = _make_host_key(self.name) or make_consonant_key(self.name)
        return key if len(key) >= MIN_KEY_LENGTH else None


def find_shared_name(existing: OutletIdentity, new: OutletIdentity) -> str | None:
    """Return the name under which both are one outlet, or None if they are two outlets."""
    if existing.site and new.site:
        if existing.site != new.site:
            return None
        if name := _find_shared_brand(existing, new):
            return name
    # In one script, equal consonants prove little: "नया भारत" and "न्यू भारती" have the same.
    if existing.key and existing.key == new.key and existing.spelling != new.spelling:
        return new.name if existing.spelling == "host" else existing.name
    return None


def _find_shared_brand(existing: OutletIdentity, new: OutletIdentity) -> str | None:
    """Compare two names that were seen on one site."""
    for identity, other in ((existing, new), (new, existing)):
        if not other.brands or other.name.lower().removeprefix("www.") == other.site:
            return identity.name
    for brand in existing.brands:
        for other_brand in new.brands:
            shorter, longer = sorted((brand, other_brand), key=len)
            if has_section_suffix(longer, shorter):
                return shorter
    return None
