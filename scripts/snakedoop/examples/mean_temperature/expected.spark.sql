-- Spark rounds a quotient of decimals, so the mean is computed in integer billionths.
with sums as (
    select year, month, cast(replace(cast(sum(temperature) as string), '.', '') as decimal(38, 0)) as billionths,
        count(*) as n
    from temperatures
    where temperature is not null and quality >= cast(getvariable('min_quality') as decimal(27, 9))
    group by year, month
)
select year, month, if(billionths < 0, -1, 1) * ((abs(billionths) + 500 * n) div (1000 * n)) * 0.000001 as mean_temperature
from sums
