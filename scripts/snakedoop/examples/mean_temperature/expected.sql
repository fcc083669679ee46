-- DuckDB divides decimals as doubles, so the mean is computed in integer billionths.
with sums as (
    select year, month, replace(sum(temperature)::varchar, '.', '')::hugeint as billionths, count(*) as n
    from temperatures
    where temperature is not null and quality >= getvariable('min_quality')::decimal(27, 9)
    group by year, month
)
select
    year,
    month,
    (sign(billionths) * ((abs(billionths) + 500 * n) // (1000 * n)))::decimal(30, 0) * 0.000001
        as mean_temperature
from sums
