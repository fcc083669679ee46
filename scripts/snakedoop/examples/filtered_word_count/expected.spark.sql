select word, sum(uses) as count
from words
anti join (
    select regexp_replace(translate(stop, capital, small), '(.)σ$', '$1ς') as word
    from explode(getvariable('stop_words')) as stops(stop) cross join alphabet
) using (word)
group by word
