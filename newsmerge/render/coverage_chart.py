"""Draw a coverage report as a chart."""

from io import BytesIO

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, DateFormatter, DayLocator, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from newsmerge.coverage_report import CoverageReport
from newsmerge.render.terminal import sanitize_line

_MAX_OUTLETS = 15
_MAX_NAME_LENGTH = 28
_MAX_DAILY_TICKS = 10
_FONT_FAMILIES = (
    "DejaVu Sans", "Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari", "Lohit Devanagari",
)  # fmt: skip


def draw_coverage(report: CoverageReport, format: str = "png") -> bytes:
    """Return articles per day beside stories per outlet, as a `png`, `svg` or `pdf` image."""
    installed = set(font_manager.get_font_names())
    families = [family for family in _FONT_FAMILIES if family in installed]
    # An outlet's name is plain text, even if it has dollar signs.
    with rc_context({"font.family": families, "text.parse_math": False}):
        figure = Figure(figsize=(12, 5.5), layout="constrained")
        day_axes, outlet_axes = figure.subplots(1, 2)
        _draw_days(day_axes, report)
        _draw_outlets(outlet_axes, report)
        for axes in (day_axes, outlet_axes):
            axes.spines[["top", "right"]].set_visible(False)
        image = BytesIO()
        figure.savefig(image, format=format, dpi=110)
    return image.getvalue()


def _draw_days(axes: Axes, report: CoverageReport) -> None:
    volumes = report.days
    positions = date2num([volume.day for volume in volumes])  # type: ignore[no-untyped-call]
    axes.bar(positions, [volume.articles for volume in volumes], color="#9db7d5", label="Articles")
    axes.bar(
        positions, [volume.stories for volume in volumes], 0.45, color="#1f4e79", label="Stories"
    )
    is_short = not volumes or positions[-1] - positions[0] < _MAX_DAILY_TICKS
    axes.xaxis.set_major_locator(DayLocator() if is_short else AutoDateLocator())  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(DateFormatter("%d %b"))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.margins(y=0.12)
    axes.set_title("Volume by day")
    axes.legend(frameon=False, ncols=2, loc="upper left")


def _draw_outlets(axes: Axes, report: CoverageReport) -> None:
    rows = report.outlets[:_MAX_OUTLETS]
    positions = range(len(rows))
    exclusive = [row.exclusive for row in rows]
    axes.barh(positions, [row.stories for row in rows], color="#9db7d5", label="Shared")
    axes.barh(positions, exclusive, color="#1f4e79", label="Exclusive")
    axes.barh(
        positions, [row.first for row in rows], left=exclusive, color="#e08e0b", label="First"
    )
    axes.set_yticks(positions, [sanitize_line(row.outlet)[:_MAX_NAME_LENGTH] for row in rows])
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title("Stories by outlet")
    axes.legend(frameon=False, ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.05))
