"""Plot the ROC and precision-recall curves of a tuning result."""

from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from newsmerge.tuning.tune import TuningResult


def draw_curves(result: TuningResult, format: str = "png") -> bytes:
    """Return the plot as an image. The curves end where the checks veto all further drops."""
    curve, is_reachable = result.curve, result.curve.is_reachable
    figure = Figure(figsize=(10, 5.2), layout="constrained")
    figure.suptitle(f"{result.settings.method} with the fact checks, on {result.pairs:,} pairs")
    roc_axes, precision_axes = figure.subplots(1, 2)
    roc_axes.plot([0, 1], [0, 1], ":", color="grey")
    rate, recall = np.r_[0, curve.false_positive_rate], np.r_[0, curve.recall]
    reachable_count = int(is_reachable.sum()) + 1
    roc_axes.plot(rate[:reachable_count], recall[:reachable_count], color="C0")
    roc_axes.plot(
        rate[reachable_count - 1 :], recall[reachable_count - 1 :], "--", color="C0", alpha=0.4
    )
    roc_axes.set(title=f"ROC, AUC {curve.auc:.3f}", xlabel="False positive rate", ylabel="Recall")
    precision_axes.plot(curve.recall[is_reachable], curve.precision[is_reachable], color="C0")
    precision_axes.set(title="Precision and recall", xlabel="Recall", ylabel="Precision")
    if result.goal.by == "precision":
        precision_axes.axhline(result.goal.precision, linestyle=":", color="grey")
    points = [
        (f"chosen {result.settings.threshold:.3f}, cross-validated", result.chosen, "o", "C3"),
        (f"current {result.current_threshold or 0:.3f}", result.current, "x", "black"),
    ]
    for label, metrics, marker, colour in points:
        if metrics is not None:
            style = {"marker": marker, "color": colour, "markersize": 9, "linestyle": ""}
            roc_axes.plot(metrics.false_positive_rate, metrics.recall, label=label)[0].set(**style)
            if metrics.precision is not None:
                precision_axes.plot(metrics.recall, metrics.precision)[0].set(**style)
    roc_axes.legend(loc="lower right")
    for axes in (roc_axes, precision_axes):
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        axes.grid(alpha=0.3)
    image = BytesIO()
    figure.savefig(image, format=format, dpi=110)
    return image.getvalue()
