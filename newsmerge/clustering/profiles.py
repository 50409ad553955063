"""An article's profile: the bytes by which it is clustered, and by which later articles find it.

A profile is a `HEADER` followed by the article's packed terms. A routine report has its topic and
region, in UTF-8, in place of terms. No profile depends on another article.
"""

from collections.abc import Sequence
from datetime import UTC, date, tzinfo

import numpy as np

from newsmerge.arrays import Floats, Ints
from newsmerge.clustering import PROFILE_VERSION
from newsmerge.clustering import terms as term_bits
from newsmerge.clustering.models import ClusteringModel, TermStatistics, load_clustering_model
from newsmerge.clustering.routine_reports import classify_routine_report
from newsmerge.clustering.sections import extract_sparse_features
from newsmerge.clustering.terms import PackedTerms, TermKind, TokenBatch, get_term_id, hash_text
from newsmerge.lang.vectors.table import normalize_rows
from newsmerge.model import SECTIONS, Article, RoutineReport
from newsmerge.nlp.gazetteer import CHANDIGARH, DELHI, INDIA, LocationKind, get_district
from newsmerge.nlp.layout.segmentation import BoilerplateRules
from newsmerge.nlp.lead import ArticleLead, extract_lead

LOCATION_LEVELS = "town", "region", "locality"
STATED_IN_LEAD, STATED_IN_TITLE = 1, 2
VECTOR_SIZE = 256
HEADER = np.dtype(
    [
        ("version", "S4"),
        ("sections", "u1", len(SECTIONS)),  # probabilities, scaled to 255
        ("is_hindi", "u1"),
        ("routine_key", "<u8"),  # a hash of topic and region, then the day; 0 for other news
        ("routine_probability", "<f4"),
        ("outlet", "<u4"),  # a hash of its name; 0 if unknown
        ("hours", "<f8"),  # since the year 1, in the desk's zone; NaN if undated
        ("locations", "<u4", len(LOCATION_LEVELS)),  # term ids; 0 where unknown
        ("location_evidence", "u1", len(LOCATION_LEVELS)),
        ("lead_vector", "i1", VECTOR_SIZE),
    ]
)
VECTOR_SCALE = 400

_MAX_SECTION_ARTICLES = 20
_KEY_TERM_COUNT = 32
_LEAD_KEY_BONUS = 1.3
_TOWN_KINDS = LocationKind.DISTRICT, LocationKind.CITY
_CITY_STATES = DELHI, CHANDIGARH
_ROUTINE_SECTIONS = {
    "weather": "weather",
    "air": "weather",
    "horoscope": "religion",
    "almanac": "religion",
}


def build_article_profiles(
    articles: Sequence[Article], rules: BoilerplateRules, zone: tzinfo, today: date
) -> dict[int, bytes]:
    """Return each article's profile, by article id."""
    leads = [extract_lead(article, rules, zone) for article in articles]
    profiles = build_profiles(leads, load_clustering_model(), today)
    return {article.id: profile for article, profile in zip(articles, profiles, strict=True)}


def build_profiles(
    leads: Sequence[ArticleLead], model: ClusteringModel, today: date
) -> list[bytes]:
    headers = np.zeros(len(leads), HEADER)
    headers["version"] = PROFILE_VERSION.encode()
    headers["is_hindi"] = [lead.is_hindi for lead in leads]
    headers["outlet"] = [hash_text(lead.source) for lead in leads]
    headers["hours"] = [_get_local_hours(lead) for lead in leads]
    payloads = {}
    for row, lead in enumerate(leads):
        if routine := classify_routine_report(lead, model.weather, today):
            report, headers["routine_probability"][row] = routine
            name = f"{report.topic}\t{report.region}"
            headers["routine_key"][row] = hash_text(name) << 32 | report.day.toordinal()
            section = _ROUTINE_SECTIONS.get(report.topic.split()[0], "business")
            headers["sections"][row, SECTIONS.index(section)] = 255
            payloads[row] = name.encode()
    if event_rows := [row for row in range(len(leads)) if row not in payloads]:
        event_headers = headers[event_rows]
        terms = _describe_events([leads[row] for row in event_rows], model, event_headers)
        headers[event_rows] = event_headers
        payloads.update(zip(event_rows, terms, strict=True))
    return [headers[row].tobytes() + payloads[row] for row in range(len(leads))]


def read_routine_report(profiles: Sequence[bytes]) -> RoutineReport | None:
    """Return the key of one story's `profiles`, if most of them are routine reports."""
    keys = read_headers(profiles)["routine_key"]
    rows = np.flatnonzero(keys)
    if 2 * len(rows) <= len(keys):
        return None
    topic, region = profiles[rows[0]][HEADER.itemsize :].decode().split("\t")
    return RoutineReport(
        topic.split()[0], region, date.fromordinal(keys.item(rows[0]) & 0xFFFFFFFF)
    )


def read_headers(profiles: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join([profile[: HEADER.itemsize] for profile in profiles]), HEADER)


def choose_section(profiles: Sequence[bytes]) -> str:
    """Return the section with the highest mean probability over one story's profiles."""
    if not profiles:
        return "other"
    return SECTIONS[int(read_headers(profiles)["sections"].sum(axis=0).argmax())]


def classify_section(articles: Sequence[Article], zone: tzinfo = UTC) -> str:
    """Return the section of one story's `articles`, which need not be stored."""
    sample = articles[:: len(articles) // _MAX_SECTION_ARTICLES + 1]
    leads = [extract_lead(article, BoilerplateRules(), zone) for article in sample]
    return choose_section(build_profiles(leads, load_clustering_model(), date.today()))


def compute_prior_idf(terms: PackedTerms, statistics: TermStatistics) -> Floats:
    frequencies = statistics.get_frequencies(terms >> term_bits.ID_SHIFT)
    return np.asarray(-np.log(frequencies + term_bits.MIN_FREQUENCY))


def center_vectors(vectors: Floats, statistics: TermStatistics) -> Floats:
    """Return unit vectors without the mean of ordinary news. A zero row stays zero."""
    return normalize_rows(vectors - statistics.mean_vector * vectors.any(axis=1, keepdims=True))


def _get_local_hours(lead: ArticleLead) -> float:
    if lead.timestamp is None:
        return np.nan
    return lead.timestamp.toordinal() * 24 + lead.timestamp.hour + lead.timestamp.minute / 60


def _describe_events(
    leads: Sequence[ArticleLead], model: ClusteringModel, headers: np.ndarray
) -> list[bytes]:
    """Fill the event fields of `headers`, and return each article's packed terms."""
    batch = TokenBatch(leads)
    rows, terms = batch.count_terms()
    idf = compute_prior_idf(terms, model.terms)
    lead_vectors = center_vectors(batch.average_vectors(), model.terms)
    headers["lead_vector"] = np.clip(np.rint(lead_vectors * VECTOR_SCALE), -127, 127)
    features = extract_sparse_features(rows, terms, idf, model.sections.vocabulary, len(leads))
    headers["sections"] = np.rint(255 * model.sections.predict(leads, features, lead_vectors))
    locations = np.array([_find_event_locations(lead) for lead in leads])
    headers["locations"], headers["location_evidence"] = locations[:, :, 0], locations[:, :, 1]
    _flag_search_keys(rows, terms, idf)
    ends = np.searchsorted(rows, np.arange(1, len(leads)))
    return [article_terms.tobytes() for article_terms in np.split(terms.astype("<u4"), ends)]


def _flag_search_keys(rows: Ints, terms: PackedTerms, idf: Floats) -> None:
    indexes = np.flatnonzero(terms >> term_bits.ID_SHIFT + term_bits.HASH_BITS <= TermKind.NUMBER)
    is_lead = terms[indexes] & term_bits.ZONE_MASK >= term_bits.LEAD_ZONE
    weights = term_bits.compute_term_weights(terms[indexes]) * idf[indexes]
    weights[is_lead] *= _LEAD_KEY_BONUS
    top = term_bits.select_top_per_group(rows[indexes], weights, _KEY_TERM_COUNT)
    terms[indexes[top]] |= term_bits.KEY_FLAG


def _find_event_locations(lead: ArticleLead) -> list[tuple[int, int]]:
    """Return a term id and the strength of its evidence, for each of `LOCATION_LEVELS`."""
    in_title, in_lead = lead.title_locations, lead.lead_locations
    towns = (
        [get_district(t) for t in in_title if t.kind in _TOWN_KINDS or t.name in _CITY_STATES],
        [get_district(t) for t in in_lead if t.kind in _TOWN_KINDS],
    )
    regions = tuple([t.region for t in group if t.name != INDIA] for group in (in_title, in_lead))
    locations = []
    for title_names, lead_names in (towns, regions):
        names = title_names or lead_names
        is_stated = bool(title_names) or not lead.has_only_dateline
        evidence = STATED_IN_TITLE if len(set(title_names)) == 1 else STATED_IN_LEAD * is_stated
        locations.append((get_term_id(TermKind.LOCATION, names[0]) if names else 0, evidence))
    localities = lead.find_locality()
    return [*locations, (term_bits.get_word_id(localities[0]) if localities else 0, STATED_IN_LEAD)]
