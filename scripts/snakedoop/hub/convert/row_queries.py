"""The query that converts each row of a file to canonical cells, or gives the reason it is bad."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, zip_longest

from snakedoop import sql
from snakedoop.hub.convert.cells import money, text
from snakedoop.hub.convert.cells.conversion import Conventions, Conversion
from snakedoop.hub.convert.cells.numbers import convert_number
from snakedoop.hub.convert.cells.times import at_midnight, convert_date, convert_time
from snakedoop.hub.convert.stray_rows import extra_header, footer, total
from snakedoop.hub.formats.grid import Grid, cell_names
from snakedoop.model.source import Source
from snakedoop.model.tables import NUMBERS, Column, Table

GOOD = "reason is null and not blank and not filtered"
_DATE_ALONE = "t_date"


def _add_columns(query: str, columns: dict[str, str]) -> str:
    added = "".join(f", {expression} as {name}" for name, expression in columns.items())
    return f"select *{added} from ({query})"


def _merge_layers(helpers: Iterable[list[dict[str, str]]]) -> list[dict[str, str]]:
    """Merge the columns' layers of helpers: all the first ones, then all the second ones."""
    layers = zip_longest(*helpers, fillvalue={})
    return [{name: value for step in layer for name, value in step.items()} for layer in layers]


@dataclass(frozen=True)
class RowQueries:
    """Builds a file's queries. For column n, `t<n>` is the cleaned cell, `v<n>` the canonical."""

    table: Table
    source: Source
    grid: Grid
    footer_line: int | None = None  # the line of a last row that holds the column sums

    @cached_property
    def _present(self) -> list[tuple[int, Column]]:
        positions = self.grid.layout.positions
        return [(n, c) for n, c in enumerate(self.table.columns) if c.name in positions]

    @cached_property
    def _joined_key_time(self) -> tuple[int, Column] | None:
        """Return the key's time column if joined from several cells: an absence has no time."""
        in_key = ((n, c) for n, c in self._present if c.name == self.table.time_of_key)
        return next(((n, c) for n, c in in_key if len(self.picked(c)) > 1), None)

    @property
    def times(self) -> dict[str, str]:
        """Map each cleaned date or time column to the column with its canonical text."""
        own = {
            f"t{n}": f"v{n}" for n, column in self._present if column.type in ("timestamp", "date")
        }
        return own | ({_DATE_ALONE: "date_alone"} if self._joined_key_time else {})

    def numbers_as_text(self, *types: str) -> list[str]:
        """Return the cleaned cells with no configured decimal mark, null for typed numbers."""
        return [
            f"(case when not {self._is_stored_number(column)} then t{n} end)"
            for n, column in self._present
            if column.type in types and not self.source.mark_of(column.name)
        ]

    @property
    def currencies(self) -> dict[str, tuple[str, str]]:
        """Map each number column to SQL for an amount's currency and for its original text."""
        numbers = ((n, column) for n, column in self._present if column.type in NUMBERS)
        return {column.name: (money.currency(f"m{n}"), f"m{n}") for n, column in numbers}

    @property
    def same_date_pairs(self) -> dict[str, str]:
        """Return SQL for "the second is earlier" for each pair of times sharing a date cell."""
        joined = [(n, c) for n, c in self._present if c.type == "timestamp" and self.picked(c)[1:]]
        return {
            f"{second.name} before {first.name}": f"v{m} < v{n}"
            for (n, first), (m, second) in combinations(joined, 2)
            if {*self.picked(first)} & {*self.picked(second)}
        }

    def picked(self, column: Column) -> list[str]:
        return [f"c{position}" for position in self.grid.layout.positions.get(column.name, [])]

    def _is_stored_number(self, column: Column) -> str:
        first, *more = self.grid.layout.positions[column.name]
        return (
            f"contains(numbers, ',{first},')" if self.grid.stores_numbers and not more else "false"
        )

    def tidied(self, records: str) -> str:
        supplied = {f"c{at}": text.literal(c) for at, c in self.grid.layout.from_folders.items()}
        joined = {f"j{n}": " || ' ' || ".join(self._parts(column)) for n, column in self._present}
        mapped = {
            f"m{n}": text.mapped(f"j{n}", self.source.values.get(column.name, {}))
            for n, column in self._present
        }
        tidy = {f"t{n}": text.without_missing_marks(f"m{n}", c) for n, c in self._present}
        tidy |= {f"t{n}": at_midnight(tidy[f"t{n}"]) for n, c in self._present if c.type == "date"}
        numbers = [n for n, column in self._present if column.type in NUMBERS]
        amounts = _merge_layers(money.helpers(f"m{n}") for n in numbers)
        tidy |= {f"t{n}": money.number(f"m{n}", tidy[f"t{n}"]) for n in numbers}
        query = reduce(_add_columns, (supplied, joined, mapped, *amounts, tidy), records)
        if not self._joined_key_time:
            return query
        n, column = self._joined_key_time
        rest = f"nullif(concat_ws(' ', {', '.join(self._parts(column))}), '')"
        return _add_columns(
            query, {_DATE_ALONE: f"case when t{n} is null then {at_midnight(rest)} end"}
        )

    def _tidy(self, cell: str, usual: tuple[str, ...] = ()) -> str:
        return text.tidy(cell, usual, for_spreadsheets=self.grid.has_stray_rows)

    def _parts(self, column: Column) -> list[str]:
        parts = [self._tidy(cell, column.words) for cell in self.picked(column)]
        if len(parts) == 1:
            return parts
        meanings = self.source.values.get(column.name, {})
        as_empty: dict[str, str | None] = {cell: None for cell in meanings if not meanings[cell]}
        return [text.without_missing_marks(text.mapped(part, as_empty), column) for part in parts]

    def conversions(self, conventions: Conventions) -> dict[str, Conversion]:
        """Return each column's conversion, keyed by the name of its cleaned cell."""
        found = {f"t{n}": self._conversion(f"t{n}", c, conventions) for n, c in self._present}
        if self._joined_key_time:
            found[_DATE_ALONE] = convert_date(_DATE_ALONE, self.source, conventions, self.table)
        return found

    def converted(self, records: str, conventions: Conventions) -> str:
        """Add the columns `v<n>`, `date_alone`, `blank`, `filtered` and a bad row's `reason`."""
        conversions = self.conversions(conventions)
        helpers = _merge_layers(conversion.helpers for conversion in conversions.values())
        query = reduce(_add_columns, helpers, self.tidied(records))
        absent = Conversion("null::varchar")
        values = {
            f"v{n}": conversions.get(f"t{n}", absent).value for n in range(len(self.table.names))
        }
        values["date_alone"] = conversions.get(_DATE_ALONE, absent).value
        query = _add_columns(query, values | {"blank": self._blank()})
        query = _add_columns(query, {"unwanted": self._unwanted()})
        query = _add_columns(query, {"reason": self._reason(conversions)})
        return _add_columns(query, {"filtered": "unwanted and reason is null and not blank"})

    def _conversion(self, cell: str, column: Column, conventions: Conventions) -> Conversion:
        if column.type == "timestamp":
            return convert_time(cell, self.source, conventions, self.table)
        if column.type == "date":
            return convert_date(cell, self.source, conventions, self.table)
        if column.type == "boolean":
            return text.convert_boolean(cell)
        if column.type == "text":
            return text.convert_text(column, cell)
        mark = self.source.mark_of(column.name) or conventions.decimal_mark
        is_money = f"{money.currency(f'm{self.table.names.index(column.name)}')} is not null"
        # Spreadsheets write semicolons where the decimal mark is a comma.
        may_group = "true" if self.grid.delimiter == ";" else is_money
        return convert_number(column, cell, mark, self._is_stored_number(column), may_group)

    def _blank(self) -> str:
        """Return SQL for "the row is blank". If no cell is required, unused cells count too."""
        layout = self.grid.layout
        own = (n for n, c in self._present if min(layout.positions[c.name]) < layout.width)
        empty = " and ".join(["flaw is null", *(f"(j{n} is null or t{n} is null)" for n in own)])
        if self.table.needs_a_cell:
            return empty
        if not self.grid.has_stray_rows:
            return "false"
        return f"case when {empty} then {text.all_empty(cell_names(layout.width))} else false end"

    def _unwanted(self) -> str:
        only = self.grid.layout.only.items()
        kept = [text.is_among(self._tidy(f"c{at}"), cells) for at, cells in only]
        return f"not ({' and '.join(kept)})" if kept else "false"

    def stray_cases(self) -> list[str]:
        return [*extra_header(self._present, self.grid.layout), *total(self._present, self.source)]

    def _reason(self, conversions: dict[str, Conversion]) -> str:
        strays = self.grid.has_stray_rows
        cases = [
            "when flaw is not null then flaw",
            "when blank then null",
            *(extra_header(self._present, self.grid.layout) if strays else []),
            "when unwanted then null",
            *(total(self._present, self.source) if strays else []),
            *(
                footer(self._present, self.footer_line, self.grid.layout)
                if self.footer_line
                else []
            ),
        ]
        for n, column in self._present:
            name, conversion = sql.text(column.name), conversions[f"t{n}"]
            if conversion.value != f"t{n}":
                error_text = f"replace({conversion.error_text}, 'COLUMN', {name})"
                cases.append(
                    f"when v{n} is null and t{n} is not null"
                    f" then {name} || ' \"' || left(m{n}, 80) || '\" ' || {error_text}"
                )
            if column.required:
                cases.append(
                    f"when v{n} is null then {name} || ' is empty, and every row needs it."
                    " Fill it in or remove the row.'"
                )
        if one_of := self.table.one_of:
            nothing = " and ".join(f"v{self.table.names.index(name)} is null" for name in one_of)
            content = ", ".join(f"j{n}" for n, _ in self._present)
            cases.append(
                f"when {nothing} then 'the row \"' || left(concat_ws(',', {content}), 80) ||"
                f" '\" has no {' or '.join(one_of)}, like a total or a note. Remove it.'"
            )
        return f"case {' '.join(cases)} end"
