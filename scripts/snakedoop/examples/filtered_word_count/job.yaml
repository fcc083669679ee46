description: Words and their counts, without the stop words
inputs: {documents: builtin}
output: {word: text, count: integer}
key: [word]
java:
  main: snakedoop.words.FilteringWordCount
  sources: ["{java}/snakedoop/words", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [documents]
resources:
  - "{examples}/word_count/unicode.csv": {first: integer, last: integer, shift: integer}
sql_prelude: ["{examples}/word_count/words.sql"]
settings: settings.py
summary: |
  select format('{:,} uses of {:,} different words.', sum(count)::bigint, count(*)) from result
  union all
  (select format('{}: {:,}', word, count) from result order by count desc, word limit 10)
chart:
  title: The commonest words that are not stop words
  kind: bars
  query: select word as label, count as value from result order by count desc, word limit 15
