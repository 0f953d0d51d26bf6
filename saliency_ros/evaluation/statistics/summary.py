"""All tables that follow from the saved rows."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import astuple, dataclass

import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation.metrics.auc import TARGET_METRICS
from saliency_ros.evaluation.metrics.maps import PROPORTIONS
from saliency_ros.evaluation.statistics import effects, object_tables, significance
from saliency_ros.evaluation.statistics.resampling import Resampler
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.outputs import write_whole

_TESTS = {
    "anova": significance.anova,
    "rm_anova": significance.repeated_measures_anova,
    "friedman": significance.friedman,
}
_TEST_COLUMNS = (
    *("metric", "test", "statistic", "p_value", "df", "df_error", "frames", "p_value_blocks"),
    *("effect", "effect_size", "effect_low", "effect_high"),
)


@dataclass(frozen=True)
class Summary:
    """The tables of `layout.TABLES`, how their intervals were drawn, and why any test was left out."""

    salient_objects: pd.DataFrame
    found: pd.DataFrame
    found_by: pd.DataFrame
    tests: pd.DataFrame
    tukey: pd.DataFrame
    nemenyi: pd.DataFrame
    means: pd.DataFrame
    differences: pd.DataFrame
    centre_bias: pd.DataFrame
    agreement: pd.DataFrame
    resampler: Resampler
    notes: list[str]

    def save(self, results: SavedRun) -> None:
        """Write each table beside the rows."""
        for name in layout.TABLES:
            table = getattr(self, name).assign(synthetic=results.record.input.synthetic)
            content = encode_rows([table.columns, *table.itertuples(index=False)])
            write_whole(results.folder / f"{name}.csv", content)


def condition_name(model: str, threshold: float) -> str:
    """Return the name of a model at a threshold in the tests of the salient proportion."""
    return f"{model}@{threshold:g}"


def summarise(results: SavedRun) -> Summary:
    """Run every test that the rows allow. The baselines take part in none."""
    resampler = Resampler(results)
    tests, tukey, nemenyi = [], [], []
    left_out: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for metric, table in _conditions(results).items():
        for name, test in _TESTS.items():
            try:
                verdict = test(table)
            except significance.NotTestableError as reason:
                left_out[_reason_for(results, reason, table)][metric].append(name)
                continue
            by_block = _p_value(test, resampler.block_means(table))
            effect = effects.effect_size(name, table, resampler)
            tests.append((metric, name, *astuple(verdict), len(table), by_block, *effect))
            # As in the first study: Tukey for the energy, Nemenyi for the rest.
            if (name, metric) == ("anova", "energy"):
                tukey += [(metric, *pair) for pair in significance.tukey(table)]
            elif name == "friedman" and metric != "energy":
                nemenyi += [(metric, *pair) for pair in significance.nemenyi(table)]
    return Summary(
        salient_objects=object_tables.salient_objects(results),
        found=object_tables.found(results),
        found_by=object_tables.found_by(results, resampler),
        tests=pd.DataFrame(tests, columns=_TEST_COLUMNS, dtype=object),
        tukey=pd.DataFrame(tukey, columns=["metric", "a", "b", "difference", "low", "high", "p_value"]),
        nemenyi=pd.DataFrame(nemenyi, columns=["metric", "a", "b", "p_value"]),
        means=effects.means(results, resampler),
        differences=effects.differences(results, resampler),
        centre_bias=effects.centre_bias(results),
        agreement=effects.agreement(results),
        resampler=resampler,
        notes=[_note(reason, by_metric) for reason, by_metric in left_out.items()],
    )


def _conditions(results: SavedRun) -> dict[str, pd.DataFrame]:
    proportions = {
        condition_name(model, level): values
        for level, column in zip(THRESHOLDS, PROPORTIONS, strict=True)
        for model, values in results.per_frame(column).items()
    }
    return {
        **{metric: results.per_frame(metric) for metric in ("energy", "entropy", "mae")},
        # With one model, the test would only compare thresholds.
        "ps": pd.DataFrame(proportions).iloc[:, : None if len(results.models) > 1 else 1],
        **{metric: results.per_frame(metric) for metric in TARGET_METRICS},
    }


def _p_value(test: Callable[[pd.DataFrame], significance.Verdict], table: pd.DataFrame) -> float:
    try:
        return test(table).p_value
    except significance.NotTestableError:
        return math.nan


def _reason_for(results: SavedRun, error: Exception, table: pd.DataFrame) -> str:
    if not table.empty:
        return str(error)
    return "they need labelled objects" if results.per_frame("cc").empty else "the objects' places never vary"


def _note(reason: str, by_metric: dict[str, list[str]]) -> str:
    tests = dict.fromkeys(name for names in by_metric.values() for name in names)
    which = "Tests" if len(tests) == len(_TESTS) else f"The {' and '.join(tests)} tests"
    return f"{which} of {', '.join(by_metric)} are left out: {reason}."
