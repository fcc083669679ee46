select word, document, sum(uses) as occurrences
from words
group by word, document
