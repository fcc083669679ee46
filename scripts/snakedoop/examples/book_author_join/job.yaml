description: Each book with its author's name, joined on the reduce side
inputs: {authors: builtin, books: builtin}
output: {author: text, title: text, year: integer}
key: [author, title, year]
key_spans_parts: true  # two authors may have one name
java:
  main: snakedoop.books.BookAndAuthorReduceSideJoin
  sources: ["{java}/snakedoop/books", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [authors, books]
summary: |
  select format('{}: {:,} books.', coalesce(author, '(no name)'), count(*))
  from result group by author order by count(*) desc, author limit 5
chart:
  title: Authors with the most books
  kind: bars
  query: |
    select coalesce(author, '(empty)') as label, count(*) as value from result
    group by author order by value desc, label limit 15
