description: Each flight's cache lookups, joined with the flight on the map side
inputs: {cache: builtin, flights: builtin}
output:
  flight_id: text
  matched: text
  airline: text
  origin: text
  destination: text
  departure_time: timestamp
  arrival_time: timestamp
  status: text
  lookups: integer
  hits: integer
  misses: integer
  expired: integer
key: [flight_id]
java:
  main: snakedoop.cache.CacheDriver
  sources: ["{java}/snakedoop/cache", "{java}/snakedoop/common"]
  release: 8
  cached: [flights]
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [cache]
summary: |
  select unnest([
    format('{:,} lookups of {:,} flight ids; {:,} ids match no flight.',
           sum(lookups)::bigint, count(*), count(*) filter (matched = 'false')),
    format('{:,} hits ({:.1f}%), {:,} misses, {:,} expired.',
           sum(hits)::bigint, 100 * sum(hits) / sum(lookups),
           sum(misses)::bigint, sum(expired)::bigint)
  ]) from result
chart:
  title: Cache hit rate by airline, %
  kind: bars
  full: 100
  query: |
    select coalesce(airline, case matched when 'true' then '(empty)' else '(no flight)' end) as label,
           round(100 * sum(hits) / sum(lookups), 1) as value
    from result group by label order by sum(lookups) desc, label limit 15
