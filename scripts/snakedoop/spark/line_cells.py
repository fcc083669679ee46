"""The Spark equivalent of `proof.line_cells`: SQL that splits lines by a job's `read` setting."""

import re

from snakedoop.model.tables import Table
from snakedoop.proof.output_rows import TAB_IN_A_CELL
from snakedoop.spark.dialect import text

_TO_JAVA = {r"\Z": r"\z", "{,": "{0,"}  # Python's regex syntax -> Java's
_JSON_TEXT = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_JSON_VALUE_OR_KEY = rf'{_JSON_TEXT}(?:\s*:)?|[^\s\[\]{{}},:"]+'


def with_cells(table: Table, lines: str) -> str:
    """Add `cells`, using `supplied` partition values. A `general` line of wrong width gets none."""
    read, width = table.read, len(table.columns)
    bare = "left(line, length(line) - 1)"
    # Hadoop Streaming appends a tab to a line that has none.
    if read.separator != "\t":
        cells = _split(f"if(endswith(line, '\\t'), {bare}, line)", table)
    elif read.pattern:
        again = f"if(endswith(line, '\\t'), {_split(bare, table)}, null)"
        cells = f"coalesce({_split('line', table)}, {again})"
    else:
        cells = _split("line", table)
    given_before = "size(array_compact(slice(supplied, 1, n)))"
    filled = f"transform(supplied, (given, n) -> coalesce(given, get(own, n - {given_before})))"
    whole = f"if(size(own) + size(array_compact(supplied)) = {width}, {filled}, own)"
    empty = f"if(cell = {text(read.empty)}, '', cell)" if read.empty is not None else "cell"
    tidy = f"transform({whole}, cell -> translate({empty}, '\\t\\n\\r', '{TAB_IN_A_CELL}␊␍'))"
    fits = f"size(found) = {width} or size(found) = {width + 1} and get(found, {width}) = ''"
    return f"""
        select *, if(not general or {fits}, found, slice(array(''), 1, 0)) as cells
        from (select *, if(general, {tidy}, own) as found
              from (select *, {cells} as own from {lines}))"""


def _split(line: str, table: Table) -> str:
    read = table.read
    if read.pattern:
        groups, pattern = re.compile(read.pattern).groupindex, text(_for_java(read.pattern))
        cells = (f"regexp_extract({line}, {pattern}, {groups[name]})" for name in table.names)
        return f"if({line} rlike {pattern}, array({', '.join(cells)}), null)"
    if read.json:
        cells_of = f"flatten(transform(split({line}, '\\t'), part -> {_json_values('part')}))"
        keyless = f"startswith({line}, 'null\\t') and size(own) > {len(table.names)}"
        without_key = f"if({keyless}, slice(own, 2, size(own)), own)"
        return f"transform(array({cells_of}), own -> {without_key})[0]"
    if read.quote:
        return _split_quoted(line, read.separator, read.quote)
    return f"split({line}, {text(escaped(read.separator))})"


def escaped(literal: str) -> str:
    """Escape a literal for use in a Java regex."""
    return "".join(c if c.isalnum() else f"\\x{{{ord(c):x}}}" for c in literal)


def _for_java(pattern: str) -> str:
    """Translate a Python regex to Java. Named groups become numbered: Java allows fewer names."""
    groups = re.compile(pattern).groupindex

    def translated(found: re.Match[str]) -> str:
        if found["named"]:
            return "("
        return (
            f"(?:\\{groups[found['again']]})"
            if found["again"]
            else _TO_JAVA.get(found[0], found[0])
        )

    parts = r"\\.|\{,|\(\?P<(?P<named>\w+)>|\(\?P=(?P<again>\w+)\)"
    return rf"(?Ud)\A(?:{re.sub(parts, translated, pattern)})\z"


def _json_values(part: str) -> str:
    """Return SQL for the values in a JSON text. Invalid JSON is taken as one raw cell."""
    tokens = f"regexp_extract_all({part}, {text(_JSON_VALUE_OR_KEY)}, 0)"
    value = """case when token = 'null' then '' when not startswith(token, '"') then token
        else from_json('[' || token || ']', 'array<string>')[0] end"""
    values = f"transform(filter({tokens}, token -> not endswith(token, ':')), token -> {value})"
    # Spark's parser ignores text after a value, and does not accept NaN.
    strict = f"'[' || regexp_replace({part}, 'NaN|Infinity', '0') || ']'"
    listed = f"try_variant_get(try_parse_json({strict}), '$', 'array<variant>')"
    return f"if(size({listed}) = 1, {values}, array({part}))"


def _split_quoted(line: str, separator: str, quote: str) -> str:
    """Return SQL to split a line like Python's csv: text after a closing quote joins the cell."""
    s, q = escaped(separator), escaped(quote)
    within = f"[^{q}]*+(?:{q}{q}[^{q}]*+)*+"
    cell = text(rf"(?:\A|(?<={s}))(?:{q}{within}(?:{q}[^{s}]*+|\z)|[^{s}]*+)(?:{s}|\z)")
    parts = text(rf"(?s)\A{q}({within})(?:{q}(.*?){s}?)?\z")
    inner = f"replace(regexp_extract(cell, {parts}, 1), {text(quote * 2)}, {text(quote)})"
    plain = f"regexp_replace(cell, {text(s + chr(92) + 'z')}, '')"
    quoted = f"{inner} || regexp_extract(cell, {parts}, 2)"
    return f"""transform(regexp_extract_all({line}, {cell}, 0),
        cell -> if(startswith(cell, {text(quote)}), {quoted}, {plain}))"""
