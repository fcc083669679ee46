description: Attendance by time of day and department
inputs: {attendance: builtin}
output:
  time_slot: text
  department: text
  total_records: integer
  present_count: integer
  absent_count: integer
key: [time_slot, department]
java:
  main: snakedoop.slots.DepartmentSlotDriver
  sources: ["{java}/snakedoop/slots", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [attendance]
settings: "{examples}/time_slots/settings.py"
sql_prelude: ["{examples}/time_slots/slots.sql"]
order: ["list_position(list_append(getvariable('slot_names'), 'Unknown'), time_slot)"]
part: list_position(list_append(getvariable('slot_names'), 'Unknown'), time_slot) - 1
summary: |
  select format('{}: {:,} records; most are from {}, with {:,}.',
                time_slot, sum(total_records) over (partition by time_slot)::bigint,
                coalesce(department, 'no department'), total_records)
  from result
  qualify row_number() over (partition by time_slot order by total_records desc, rowid) = 1
  order by rowid
chart:
  title: Records by department and time slot
  kind: heat
  query: |
    from (select coalesce(department, '(empty)') as series, time_slot as label, total_records as value,
                 sum(total_records) over (partition by department) as records, rowid as place from result)
    select label, series, value
    qualify dense_rank() over (order by records desc, series) <= 15
    order by place
