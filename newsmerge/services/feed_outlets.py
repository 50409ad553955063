"""Give the section feeds of one site one outlet name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from newsmerge.model import Article, Refusal
from newsmerge.poll_state import Subscription
from newsmerge.storage.outlet_identity import OutletIdentity, find_shared_name, get_outlet_site


def find_site_outlets(feeds: Iterable[Subscription]) -> dict[str, str]:
    """Return an outlet name for each site whose feeds have unrelated titles, such as "लखनऊ"."""
    feeds_by_site: defaultdict[str, list[Subscription]] = defaultdict(list)
    for feed in feeds:
        site = get_outlet_site(feed.url)
        # A server without a domain name may relay any number of outlets.
        if feed.outlet and site and "." in site and not site[-1].isdigit():
            feeds_by_site[site].append(feed)
    outlets = {}
    for site, site_feeds in feeds_by_site.items():
        names = {feed.name for feed in site_feeds if feed.name}
        first, *others = (OutletIdentity(feed.outlet or "", site) for feed in site_feeds)
        if len(names) < 2 and not all(find_shared_name(first, other) for other in others):
            outlets[site] = names.pop() if names else site
    return outlets


def apply_site_outlet(
    feed: Subscription, items: Iterable[Article | Refusal], outlets: Mapping[str, str]
) -> Iterator[Article | Refusal]:
    """Yield `items`, with the site's outlet in place of the feed's title on the site's articles."""
    site = get_outlet_site(feed.url) or ""
    for item in items:
        if isinstance(item, Article) and site in outlets and item.source == feed.title:
            article_site = get_outlet_site(item.url)
            if not feed.name and article_site and f".{site}".endswith(f".{article_site}"):
                yield replace(item, source=outlets[site])
                continue
        yield item
