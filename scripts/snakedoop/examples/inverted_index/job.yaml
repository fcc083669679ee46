description: The documents that each word is in, and how often
inputs: {documents: builtin}
output: {word: text, document: text, occurrences: integer}
key: [word, document]
java:
  main: snakedoop.words.InvertedIndex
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
summary: |
  select format('{:,} different words in {:,} documents.', count(distinct word), count(distinct document))
  from result
chart:
  title: Documents with the most different words
  kind: bars
  query: |
    select document as label, count(*) as value from result
    group by document order by value desc, label limit 15
