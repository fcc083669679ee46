description: The exact mean of each month's readings of sufficient quality
inputs: {temperatures: builtin}
output: {year: integer, month: integer, mean_temperature: decimal(6)}
key: [year, month]
java:
  main: snakedoop.temperatures.AverageTemperaturePerMonth
  sources: ["{java}/snakedoop/temperatures", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [temperatures]
settings: settings.py
summary: |
  (select format('Warmest: {}-{:02}, at {}.', year, month, mean_temperature::varchar)
   from result order by mean_temperature desc, rowid limit 1)
  union all
  (select format('Coldest: {}-{:02}, at {}.', year, month, mean_temperature::varchar)
   from result order by mean_temperature, rowid limit 1)
chart:
  title: Mean temperature by month, in the latest years
  kind: lines
  query: |
    select strftime(make_date(2000, month, 1), '%b') as label, year::varchar as series,
           mean_temperature as value
    from result qualify dense_rank() over (order by year desc) <= 5 order by month, year
