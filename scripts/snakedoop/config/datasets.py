"""Validating the `datasets` section beyond what its types express."""

import io
import re
import zoneinfo

from msgspec.structs import replace

from snakedoop.errors import UserError, suggestion
from snakedoop.layout import RESERVED_DATASETS
from snakedoop.model.config import Config
from snakedoop.model.inputs import InputTable
from snakedoop.model.source import AS_WRITTEN, Source
from snakedoop.model.tables import Table

_TAB_SPELLINGS = ("tab", "\\t")


def checked_datasets(config: Config, tables: dict[str, InputTable]) -> dict[str, dict[str, Source]]:
    datasets: dict[str, dict[str, Source]] = {}
    for dataset, sources in config.datasets.items():
        _check_name(dataset, list(datasets))
        datasets[dataset] = {}
        for table, given in sources.items():
            where = f"datasets.{dataset}.{table}"
            if table not in tables:
                raise _error(where, f"is not a table. {suggestion(table, tables)}")
            source = given if isinstance(given, Source) else Source(given)
            if source.delimiter in _TAB_SPELLINGS:
                source = replace(source, delimiter="\t")
            if error := tables[table].source_error(source):
                raise _error(where, error)
            _check_columns(where, source, tables[table])
            _check_values(where, source, tables[table])
            _check_reading(where, source)
            datasets[dataset][table] = source
    return datasets


def _error(where: str, fault: str) -> UserError:
    return UserError(f"Configuration: `{where}` {fault}")


def _check_name(dataset: str, earlier: list[str]) -> None:
    where = f"datasets.{dataset}"
    if dataset.lower() in RESERVED_DATASETS:
        raise _error(where, f"has a reserved name ({', '.join(RESERVED_DATASETS)}): rename it.")
    if not re.fullmatch(r"[^\W_][\w.-]{0,63}", dataset):
        raise _error(
            where,
            "names folders, so it takes up to 64 letters, digits, `_`, `-` and `.`,"
            " with a letter or digit first: rename it.",
        )
    if dataset.casefold() in map(str.casefold, earlier):
        raise _error(where, "differs from another dataset only in letter case: rename it.")


def _check_columns(where: str, source: Source, table: Table) -> None:
    for option in ("columns", "values", "decimal_mark"):
        by_column = getattr(source, option)
        for column in by_column if isinstance(by_column, dict) else ():
            if column not in table.names:
                fault = f"is not a column of {table.name}. {suggestion(column, table.names)}"
                raise _error(f"{where}.{option}.{column}", fault)
    for declared in table.columns:
        if declared.name not in source.columns:
            continue
        at, picks = f"{where}.columns.{declared.name}", source.columns[declared.name]
        if picks is None and declared.required:
            raise _error(at, "cannot be null: every row needs it.")
        listed = picks if isinstance(picks, list) else [picks]
        if not source.has_header and any(isinstance(pick, str) for pick in listed):
            raise _error(at, "must be a position, counted from 1, because `header` is false.")
    for pick in source.only:
        if not source.has_header and not re.fullmatch("[1-9][0-9]*", pick):
            fault = "must be a position, counted from 1, because `header` is false."
            raise _error(f"{where}.only.{pick}", fault)
    if all(source.columns.get(column, ...) is None for column in table.names):
        raise _error(f"{where}.columns", "declares every column absent.")


def _check_values(where: str, source: Source, table: Table) -> None:
    for column in table.columns:
        if column.words and not column.other_words:
            valid = {re.sub(r"[\s_-]", "", word.lower()) for word in column.words}
            for given, word in source.values.get(column.name, {}).items():
                if word and re.sub(r"[\s_-]", "", word.lower()) not in valid:
                    fault = f"cannot be {word!r}: it is one of {', '.join(column.words)}."
                    raise _error(f"{where}.values.{column.name}.{given}", fault)


def _check_reading(where: str, source: Source) -> None:
    if not source.paths or not all(source.paths):
        raise _error(where, "names no file.")
    delimiter, quote = source.delimiter, source.quote
    if quote not in (None, "none") and not re.fullmatch(r"[!-~](?<![\w,;|])", quote or ""):
        raise _error(f"{where}.quote", """must be `none`, or one character such as "'".""")
    taken = "\r\n\0" + ("" if quote == "none" else quote or '"')
    if delimiter is not None and (not delimiter or set(delimiter) & set(taken)):
        raise _error(
            f"{where}.delimiter",
            'takes text such as ";" or "::", with no quote or line break in it, or `tab`.',
        )
    if delimiter is not None and re.fullmatch(r"[A-Za-z]{2,}|\\.+", delimiter):
        raise _error(
            f"{where}.delimiter",
            'takes the characters themselves, in double quotes, such as "," or "\\x01".',
        )
    if source.encoding is not None:
        try:
            io.TextIOWrapper(io.BytesIO(), source.encoding)
        except LookupError:
            fault = f"cannot be {source.encoding!r}. Try one such as utf-8, cp1250 or shift_jis."
            raise _error(f"{where}.encoding", fault) from None
    if source.zone is not None:
        try:
            zoneinfo.ZoneInfo(source.zone)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            advice = suggestion(source.zone, [AS_WRITTEN, *zoneinfo.available_timezones()])
            advice = advice if advice.endswith("?") else "Give a name such as Europe/Madrid."
            raise _error(f"{where}.timezone", f"cannot be {source.timezone!r}. {advice}") from None
    if source.date_format is not None and "%" not in source.date_format:
        raise _error(f"{where}.date_format", 'takes strptime codes, such as "%d/%m/%Y %H:%M".')
