"""Routine reports: weather, price tables and horoscopes.

Their wording is alike everywhere and every day, so they are grouped by topic, region and day.
"""

from datetime import date, timedelta

from newsmerge.clustering.models import WeatherModel
from newsmerge.model import RoutineReport
from newsmerge.nlp import routine_cues as cues
from newsmerge.nlp.gazetteer import INDIA, get_indian_regions
from newsmerge.nlp.lead import ArticleLead

ROUTINE_THRESHOLD = 0.6
"""Above 0.5, because an event lost in a weather story is worse than a report left on its own."""


def classify_routine_report(
    lead: ArticleLead, model: WeatherModel, today: date
) -> tuple[RoutineReport, float] | None:
    """Return the report's key and its probability of being routine.

    Return None for other news, and for a report whose day or region is unknown.
    """
    day = cues.find_report_day(lead, today) if lead.is_hindi else None
    if day is None:
        return None
    if topic := cues.find_column_topic(lead):
        return RoutineReport(topic, "", day), 1.0
    if topic := cues.find_table_topic(lead):
        regions = list(cues.count_regions(lead.title_locations))
        return RoutineReport(topic, regions[0] if len(regions) == 1 else INDIA, day), 1.0
    if not cues.mentions_weather(lead) or not (region := cues.find_main_region(lead)):
        return None
    probability = model.routine.predict(cues.extract_routine_features(lead, region))
    if probability < ROUTINE_THRESHOLD:
        return None
    if (
        region in get_indian_regions()
        and model.nationwide.predict(cues.extract_nationwide_features(lead, region)) > 0.5
    ):
        region = INDIA
    if lead.timestamp and not cues.find_headline_day(lead, lead.timestamp.date()):
        features = cues.extract_tomorrow_features(lead, lead.timestamp)
        day = lead.timestamp.date() + timedelta(days=model.tomorrow.predict(features) > 0.5)
    return RoutineReport("weather", region, day), probability
