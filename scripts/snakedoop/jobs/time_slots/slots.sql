-- Each record with its slot: the latest to have started, or else the one that runs round midnight.
create temp view slotted as
with
    slots as (
        select unnest(getvariable('slot_names')) as name, unnest(getvariable('slot_starts')) as start
    ),
    clock as (
        select minute, coalesce(arg_max(name, start) filter (start <= minute), arg_max(name, start)) as name
        from range(24 * 60) as minutes(minute), slots
        group by minute
    )
select coalesce(clock.name, 'Unknown') as time_slot, department, status
from attendance
left join clock on clock.minute = 60 * hour(check_in) + minute(check_in);
