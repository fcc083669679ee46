select
    time_slot,
    count(*) as total_records,
    count(*) filter (status = 'Present') as present_count,
    count(*) filter (status = 'Absent') as absent_count
from slotted
group by time_slot
