"""All tables that follow from the saved rows."""

from collections import defaultdict
from dataclasses import astuple, dataclass

import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation import layout, object_tables, statistics
from saliency_ros.evaluation.csv_text import encode_rows
from saliency_ros.evaluation.metrics import PROPORTIONS
from saliency_ros.evaluation.results import Results

_TESTS = {
    "anova": statistics.anova,
    "rm_anova": statistics.repeated_measures_anova,
    "friedman": statistics.friedman,
}


@dataclass(frozen=True)
class Summary:
    """The tables of `layout.TABLES`, and why any test was left out."""

    salient_objects: pd.DataFrame
    found: pd.DataFrame
    tests: pd.DataFrame
    tukey: pd.DataFrame
    nemenyi: pd.DataFrame
    notes: list[str]

    def save(self, results: Results) -> None:
        """Write each table beside the rows."""
        for name in layout.TABLES:
            table = getattr(self, name).assign(synthetic=results.record.input.synthetic)
            content = encode_rows([table.columns, *table.itertuples(index=False)])
            layout.write_whole(results.folder / f"{name}.csv", content)


def condition_name(model: str, threshold: float) -> str:
    """Return the name of a model at a threshold in the tests of the salient proportion."""
    return f"{model}@{threshold:g}"


def summarise(results: Results) -> Summary:
    """Run every test that the rows allow. The baselines take part in none."""
    tests, tukey, nemenyi = [], [], []
    left_out = defaultdict(list)
    for metric, table in _conditions(results).items():
        if table.empty:
            left_out["it needs labels"].append(f"every test of {metric}")
            continue
        for name, test in _TESTS.items():
            try:
                tests.append((metric, name, *astuple(test(table)), len(table)))
            except statistics.NotTestableError as reason:
                left_out[str(reason)].append(f"{name} of {metric}")
                continue
            # As in the study: Tukey for the energy, Nemenyi for the rest.
            if (name, metric) == ("anova", "energy"):
                tukey += [(metric, *pair) for pair in statistics.tukey(table)]
            elif name == "friedman" and metric != "energy":
                nemenyi += [(metric, *pair) for pair in statistics.nemenyi(table)]
    test_columns = ["metric", "test", "statistic", "p_value", "df", "df_error", "frames"]
    return Summary(
        salient_objects=object_tables.salient_objects(results),
        found=object_tables.found(results),
        tests=pd.DataFrame(tests, columns=test_columns, dtype=object),
        tukey=pd.DataFrame(tukey, columns=["metric", "a", "b", "difference", "low", "high", "p_value"]),
        nemenyi=pd.DataFrame(nemenyi, columns=["metric", "a", "b", "p_value"]),
        notes=[f"Left out, because {reason}: {', '.join(names)}." for reason, names in left_out.items()],
    )


def _conditions(results: Results) -> dict[str, pd.DataFrame]:
    tables = {metric: results.per_frame(metric) for metric in ("energy", "entropy", "mae")}
    proportions = {
        condition_name(model, level): values
        for level, column in zip(THRESHOLDS, PROPORTIONS, strict=True)
        for model, values in results.per_frame(column).items()
    }
    # With one model, the test would only compare thresholds.
    return tables | {"ps": pd.DataFrame(proportions).iloc[:, : None if len(results.models) > 1 else 1]}
