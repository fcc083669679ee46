description: Words by frequency, in order across the part files
inputs: {documents: builtin}
output: {word: text, count: integer}
key: [word]
java:
  main: snakedoop.words.WordCount
  sources: ["{java}/snakedoop/words", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [documents]
resources:
  - unicode.csv: {first: integer, last: integer, shift: integer}
sql_prelude: [words.sql]
settings: settings.py
order: ['"count" desc']
sorted_parts: true
summary: |
  select format('{:,} uses of {:,} different words.', sum(count)::bigint, count(*)) from result
  union all
  (select format('{}: {:,}', word, count) from result limit 10)
chart:
  title: The commonest words
  kind: bars
  query: select word as label, count as value from result limit 15
