"""A chart's rows, arranged for the page to draw with plain HTML and SVG."""

from dataclasses import dataclass

from snakedoop import sql
from snakedoop.model.job import Chart

_MAX_POINTS = 500


@dataclass(frozen=True)
class Figure:
    title: str
    kind: str
    labels: list[str]
    series: list[str]
    values: dict[tuple[str, str], float]  # by label and series
    full: float | None

    @property
    def lowest(self) -> float:
        return min(0, *self.values.values())

    @property
    def highest(self) -> float:
        return max(0, *self.values.values())

    def total(self, label: str) -> float:
        return sum(self.values.get((label, series), 0) for series in self.series)

    def bar_percent(self, label: str, series: str) -> float:
        longest = max(self.full or 0, *(abs(self.total(other)) for other in self.labels))
        return round(100 * abs(self.values.get((label, series), 0)) / (longest or 1), 2)

    def share(self, value: float) -> float:
        """Scale a value to the chart's range: 0 at the bottom, 1 at the top."""
        return round((value - self.lowest) / (self.highest - self.lowest or 1), 3)


def figure(db: sql.Database, chart: Chart) -> Figure | None:
    """Run the chart's query on the table `result`. Return None if it gives no value."""
    found = db.execute(chart.query)
    columns = [column[0] for column in found.description]
    rows = [dict(zip(columns, row, strict=True)) for row in found.fetchmany(_MAX_POINTS)]
    values = {
        (str(row["label"]), str(row.get("series", ""))): float(row["value"])
        for row in rows
        if row["value"] is not None
    }
    if not values:
        return None
    labels, series = (list(dict.fromkeys(names)) for names in zip(*values, strict=True))
    return Figure(chart.title, chart.kind, labels, series, values, chart.full)
