description: Attendance by time of day, with a partitioner that gives each slot its own part file
inputs: {attendance: builtin}
output: {time_slot: text, total_records: integer, present_count: integer, absent_count: integer}
key: [time_slot]
java:
  main: snakedoop.slots.TimeSlotDriver
  sources: ["{java}/snakedoop/slots", "{java}/snakedoop/common"]
  release: 8
  fit_reducers: true
  share_jvm: true
  simulation: simulate.py
answers: answers.py
canonical_text: true
mapped_once: [attendance]
settings: settings.py
sql_prelude: [slots.sql]
order: ["list_position(list_append(getvariable('slot_names'), 'Unknown'), time_slot)"]
part: list_position(list_append(getvariable('slot_names'), 'Unknown'), time_slot) - 1
summary: |
  select format('{}: {:,} records, {:,} present, {:,} absent.',
                time_slot, total_records, present_count, absent_count)
  from result
chart:
  title: Records by time slot
  kind: bars
  query: |
    select time_slot as label, unnest(['Present', 'Absent', 'Other']) as series,
           unnest([present_count, absent_count, total_records - present_count - absent_count]) as value
    from result limit 72
