description: The hour at which each product sells most, for each day
inputs: {sales: builtin}
output: {date: text, department: text, product: text, peak_hour: integer, sales: integer}
key: [date, department, product]
java:
  main: snakedoop.sales.PeakHour
  sources: ["{java}/snakedoop/sales", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [sales]
summary: |
  select format('{:02}:00 is the peak on {:,} product days.', peak_hour, count(*))
  from result group by peak_hour order by count(*) desc, peak_hour limit 5
chart:
  title: How often each hour is a product's peak
  kind: heat
  query: |
    with departments as (
      select department from result group by department order by count(*) desc, department limit 12
    )
    select hour::varchar as label, coalesce(departments.department, '(empty)') as series,
           count(peak_hour) as value
    from departments cross join range(24) as hours(hour)
    left join result on result.department is not distinct from departments.department and peak_hour = hour
    group by hour, series order by hour, series
