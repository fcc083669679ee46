"""Spark views over files at URIs: the lines of an input, and the rows of an output."""

import codecs
from collections.abc import Mapping, Sequence

from snakedoop.errors import UserError
from snakedoop.hadoop_files import Readable, content_of, refuse_vendors_codec
from snakedoop.hub.formats.columns.wanted import normalize_header
from snakedoop.hub.formats.signatures import is_parquet
from snakedoop.hub.publish.own_files import name_in_table
from snakedoop.model.listing import RemoteFile, escape_glob, split_uri
from snakedoop.model.tables import OutputFormat, Table
from snakedoop.model.verdict import MAX_ERRORS
from snakedoop.proof.output_rows import (
    not_text_error,
    refuse_sequence_file,
    require_columns,
    supplied_cells,
)
from snakedoop.spark import line_cells
from snakedoop.spark.dialect import as_text, canonical, name, table_of
from snakedoop.spark.driver import Spark

_METADATA = "path:string,file:string,place:bigint,marked:boolean,supplied:array<string>"
_ROWS_PER_FILE = 1 << 40


def _add_metadata(view: str, metadata: Sequence[Mapping[str, object]], columns: str) -> str:
    """Return a subquery that adds to each row its file's metadata and its `number` in that file."""
    encoded = "regexp_replace(_metadata.file_path, '^[^:/]+:(//[^/]*)?', '')"
    unknown = "raise_error('Spark has read a file that was not listed: ' || own.path)"
    return f"""(
        select /*+ broadcast(facts) */ own.cells, coalesce(file, {unknown}) as file, place, marked,
            supplied,
            cast(row_number() over (partition by own.path order by block, id) as bigint) as number
        from (
            select {columns} as cells, url_decode(replace({encoded}, '+', '%2B')) as path,
                _metadata.file_block_start as block, monotonically_increasing_id() as id
            from {name(view)}
        ) as own left join ({table_of(metadata, _METADATA)}) as facts on own.path = facts.path)"""


def _read(
    spark: Spark, view: str, kind: str, files: Sequence[RemoteFile], **options: str
) -> list[str]:
    """Create the view and return its columns. Refuse `._COPYING_` files: only Spark skips them."""
    for file in (file for file in files if file.uri.endswith("._COPYING_")):
        raise UserError(f"{file.uri} is still being copied. Wait for that, or remove it.")
    return list(spark.read(view, kind, [escape_glob(file.uri) for file in files], **options))[:-1]


def view_lines(spark: Spark, view: str, files: Sequence[RemoteFile]) -> None:
    """Create a view of the files' lines, as `hub.publish.own_files` gives them to DuckDB."""
    for file in files:
        refuse_vendors_codec(file.name)
    _read(spark, "snakedoop_files", "text", files)
    metadata = [{"path": split_uri(f.uri)[1], "file": name_in_table(f.name)} for f in files]
    lines = _add_metadata("snakedoop_files", metadata, "value")
    spark.view(name(view), f"select file, number, make_valid_utf8(cells) as line from {lines}")


def view_output(
    spark: Spark,
    view: str,
    table: Table,
    files: Mapping[RemoteFile, Readable],
    as_written: bool = False,
) -> list[str]:
    """Create a view like the table of `output_rows.load_output`, with `rowid`. Return errors."""
    errors: dict[str, str] = {}
    texts: dict[RemoteFile, dict[str, object]] = {}
    parquet: dict[RemoteFile, dict[str, object]] = {}
    for place, (file, readable) in enumerate(files.items()):
        try:
            start = next(filter(None, content_of(readable, file.name)), b"")
            refuse_sequence_file(file.name, start)
        except UserError as error:
            errors[file.name] = str(error)
            continue
        supplied = supplied_cells(file.name, table)
        (parquet if is_parquet(start) else texts)[file] = {
            "path": split_uri(file.uri)[1],
            "file": file.name,
            "place": place,
            "marked": start.startswith(codecs.BOM_UTF8),
            "supplied": [supplied.get(normalize_header(column)) for column in table.names],
        }
    parts = ["select array('') as cells, '' as line, '' as file, 0L as place, 0L as number limit 0"]
    parts += [_text_rows(spark, table, texts, errors)] if texts else []
    try:
        parts += [_parquet_rows(spark, table, parquet)] if parquet else []
    except UserError as error:
        errors[next(iter(parquet)).name] = str(error)
    rows = " union all ".join(f"({part})" for part in parts)
    spark.view(name(view), _as_rows(table, rows, as_written), stored=True)
    return [errors[file.name] for file in files if file.name in errors]


def _text_rows(
    spark: Spark,
    table: Table,
    metadata: Mapping[RemoteFile, Mapping[str, object]],
    errors: dict[str, str],
) -> str:
    read = table.read
    _read(spark, "snakedoop_parts", "text", list(metadata), lineSep="\n")
    # Spark strips a byte-order mark, but it is part of what the job wrote.
    line = "if(marked and number = 1, decode(x'efbbbf', 'utf-8'), '') || cells"
    general = "true" if read != OutputFormat(read.files, read.separator) else "false"
    lines = f"""
        select {line} as line, {general} or exists(supplied, s -> s is not null) as general,
            file, place, supplied, number
        from {_add_metadata("snakedoop_parts", list(metadata.values()), "value")}
        where number > {int(read.header)}"""
    spark.view("snakedoop_lines", lines, stored=True)
    odd = "not is_valid_utf8(line) or not general and contains(line, '\\r')"
    unread = f"from snakedoop_lines where {odd} group by file, place"
    first = "min(number), min_by(hex(substring(cast(line as binary), 1, 1000)), number)"
    found = spark.rows(f"select file, {first} {unread} order by place limit {MAX_ERRORS}")
    errors |= {
        file: not_text_error(file, [(n, bytes.fromhex(content))]) for file, n, content in found
    }
    readable_only = f"where place not in (select place {unread})" if found else ""
    return f"""
        select cells, line, file, place, number
        from ({line_cells.with_cells(table, f"(select * from snakedoop_lines {readable_only})")})"""


def _parquet_rows(
    spark: Spark, table: Table, metadata: Mapping[RemoteFile, Mapping[str, object]]
) -> str:
    """Return a query for the rows of Parquet files, matching columns by name."""
    columns = _read(spark, "snakedoop_parquet", "parquet", list(metadata), mergeSchema="true")
    for file in metadata:
        require_columns(file.name, table, columns, supplied_cells(file.name, table))
    types = spark.view("snakedoop_types", "select * from snakedoop_parquet")
    own = {normalize_header(column): as_text(name(column), types[column]) for column in columns}
    cells = (
        f"coalesce({own[normalize_header(column)]}, '')"
        if normalize_header(column) in own
        else "cast(null as string)"
        for column in table.names
    )
    rows = _add_metadata("snakedoop_parquet", list(metadata.values()), f"array({', '.join(cells)})")
    return f"""
        select zip_with(cells, supplied, (own, given) -> coalesce(own, given)) as cells,
            '' as line, file, place, number
        from {rows}"""


def _as_rows(table: Table, rows: str, as_written: bool) -> str:
    width, values = len(table.columns), []
    for number, column in enumerate(table.columns):
        cell = f"nullif(get(cells, {number}), '')"
        value = cell if as_written else f"coalesce({canonical(column, cell)}, {cell})"
        values.append(f"{value} as {name(column.name)}")
    # Hadoop writes its separator before an empty value, so a line may end in one.
    spare = "false" if as_written else f"size(cells) = {width + 1} and get(cells, {width}) = ''"
    malformed = f"size(cells) != {width} and not ({spare})"
    return f"""
        select {", ".join(values)}, file as `#file`, if({malformed}, size(cells), null) as `#cells`,
            if({malformed}, line, null) as `#line`, place * {_ROWS_PER_FILE} + number as rowid
        from ({rows})"""
