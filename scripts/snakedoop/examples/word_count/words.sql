-- Words are defined by the pinned table `unicode`, independently of DuckDB's Unicode version.
set variable word_pattern = (
    select '[' || string_agg(printf('\x{%x}-\x{%x}', first, last), '') || ']+' from unicode
);
set variable foreign_capital = (
    select '[' || string_agg(printf('\x{%x}-\x{%x}', first, last), '') || ']'
    from unicode where shift != 0 and first > 127
);
set variable letters = (
    select {capital: string_agg(chr(code::integer), '' order by code),
            small: string_agg(chr((code + shift)::integer), '' order by code)}
    from (select unnest(range(first, last + 1)) as code, shift from unicode where shift != 0)
);

create temp macro folded(spelling) as regexp_replace(
    case
        when strlen(spelling) = length(spelling) then lower(spelling)
        when regexp_matches(spelling, getvariable('foreign_capital'))
            then translate(spelling, getvariable('letters').capital, getvariable('letters').small)
        else translate(spelling, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')
    end,
    '(.)σ$', '\1ς'
);

-- Text is split at spaces and counted first, so that the costly regex sees each piece only once.
create temp macro words_in(texts) as table
select place, folded(spelling) as word, sum(uses) as uses
from (
    select place, unnest(regexp_extract_all(piece, getvariable('word_pattern'))) as spelling, uses
    from (
        select place, piece, count(*) as uses
        from (select place, unnest(string_split(line, ' ')) as piece from query_table(texts))
        group by place, piece
    )
)
group by place, word;

create temp view all_text as select 0 as place, line from documents;
create temp view text_by_document as select document as place, line from documents;
