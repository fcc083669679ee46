-- Words are defined by the pinned table `unicode`, independently of Java's Unicode version.
create temp view alphabet as
select
    (select '[' || listagg(printf('\\x{%x}-\\x{%x}', first, last)) || ']+' from unicode) as pattern,
    listagg(decode(unhex(printf('%08x', code)), 'UTF-32')) within group (order by code) as capital,
    listagg(decode(unhex(printf('%08x', code + shift)), 'UTF-32')) within group (order by code) as small
from (select explode(sequence(first, last)) as code, shift from unicode where shift != 0);

-- Text is split at spaces and counted first, so that the costly regex sees each piece only once.
create temp view words as
select document, regexp_replace(translate(spelling, capital, small), '(.)σ$', '$1ς') as word, uses
from (
    select document, piece, count(*) as uses
    from (select document, explode(split(line, ' ')) as piece from documents)
    group by document, piece
)
cross join alphabet
lateral view explode(regexp_extract_all(piece, pattern, 0)) as spelling;
