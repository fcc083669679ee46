-- Records with their slot: the latest one to have started, or else the one that spans midnight.
create temp view slotted as
with
    slots as (
        select unnest(getvariable('slot_names')) as name, unnest(getvariable('slot_starts')) as start
    ),
    clock as (
        select minute, coalesce(arg_max(name, start) filter (start <= minute), arg_max(name, start)) as name
        from range(24 * 60) as minutes(minute), slots
        group by minute
    ),
    by_minute as (
        select 60 * hour(check_in) + minute(check_in) as minute, department, status, count(*) as records
        from attendance
        group by all
    )
select coalesce(clock.name, 'Unknown') as time_slot, department, status, records
from by_minute
left join clock using (minute);
