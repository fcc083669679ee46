"""Sales at a till, busiest at lunch and after work."""

import numpy as np

from snakedoop.generate.chunk import DAY, Chunk, Columns, Row, times

PRODUCTS = [
    ("Groceries", "Bread"),
    ("Groceries", "Crème fraîche"),
    ("Books", "Atlas"),
    ("Movies", "Soft_Fish"),
    ("Home-Garden", "Rake"),
    ("Home", "Garden-Rake"),
    ("Toys", "Kite"),
    ("Gifts", "Gift card, 20 €"),
]
EXACT_DATES = ("2024-02-28", "2024-02-29", "2024-03-01")

EDGE_CASES: list[Row] = [
    ("2024-02-29T00:00:00", "Toys", 'The "Tie"'),
    ("2024-02-29T23:59:59", "Toys", 'The "Tie"'),
    ("2024-12-31T23:59:59", "", "NA"),
    ("2024-12-31T10:59:59", "Books", ""),
]


def exact_peak(day: int, product: int) -> tuple[int, int]:
    """Return the peak hour of a product on a day in `exact`, and its sales in that hour."""
    return (day * len(PRODUCTS) + product) % 24, 2 + (day + product) % 4


def exact() -> list[Row]:
    sales = []
    for day, date in enumerate(EXACT_DATES):
        for number, product in enumerate(PRODUCTS):
            peak, most = exact_peak(day, number)
            # Earlier hours fall just short of the peak; every third later one ties with it.
            for hour in reversed(range(24)):
                count = most if hour >= peak and (hour - peak) % 3 == 0 else most - 1
                sales += [(f"{date}T{hour:02}:59:59", *product)] * count
    return list(sales)


def size(scale: int) -> int:
    return scale


def rows(chunk: Chunk) -> Columns:
    days = min(366, 1 + chunk.scale // 500)  # few enough for each day to have a peak
    moment = chunk.moments(busy_hours=(10, 12.5, 12.5, 18, 18)) % (days * DAY)
    return (times(moment), *np.array(PRODUCTS)[chunk.skewed(len(PRODUCTS))].T)
