select word, sum(uses) as count
from words
where length(word) >= getvariable('min_length')
group by word
