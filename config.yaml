# yaml-language-server: $schema=config.schema.json
# Every setting, with its default.

engine: auto  # auto | local | container | cluster | simulator
run: null  # datasets to process; null = yours if you define any, else exact, real, full and master

# Your own files. Paths are relative to the working directory.
datasets:
#  march:
#    flights: exports/flights.csv  # a file, a folder, a glob, or a list of them; or at hdfs://
#    cache: exports/lookups.csv
#    attendance:
#      path: exports/clock.csv
#      columns: {emp_id: Staff No, check_in: [Date, Time In], check_out: null}
#      values: {status: {P: Present, A: Absent, Leave: Other}}
#      date_format: "%d/%m/%Y %H:%M"

on_bad_rows: stop  # stop | quarantine (set them aside and go on)

generate:
  seed: 42  # the same seed gives the same bytes
  real_rows: 5000  # rows in the largest tables of `real`
  full_rows: 500000  # and of `full`

master:
  sources: null  # datasets to merge, the first winning; null = yours if any, else real and full

job_folders: []  # your own jobs, or globs; `snakedoop new-job NAME` writes one
trials: own  # own | all | none: which jobs are also tried as a cluster might run them
oracle: duckdb  # duckdb | spark (on the engine's YARN, or else on this machine)

jobs:
  time_slots:  # department_slots shares these
    slots:  # each runs up to the next start, round midnight
      - {name: Morning, from: "06:00"}
      - {name: Afternoon, from: "12:00"}
      - {name: Night, from: "18:00"}
  word_count:
    min_length: 3  # in code points
  filtered_word_count:
    stop_words: [to, the]  # left out, in any letter case
  mean_temperature:
    min_quality: 0.25  # readings below it are left out

hadoop:
  reducers: null  # null = fitted to the input; the slot jobs always have one a slot
  properties: {}  # any Hadoop property, such as mapreduce.job.queuename
  timeout_minutes: null  # a job or oracle that takes longer is stopped, and its check fails
  memory_mb: null  # the local engine's Java heap; null = fitted to the cores

container:
  runtime: null  # docker | podman; null = the first that answers
  base_image: debian:bookworm-slim  # SNAKEDOOP_BASE_IMAGE overrides it
  publish_ui: false  # show Hadoop's two status pages on 127.0.0.1

grade:  # for the target `grade`; see docs/grading.md
#  job: mean_delay  # one of job_folders. It needs no program.
#  submissions: handins/  # each folder, zip or lone file in it is one
#  hidden: []  # datasets whose rows students must not see
#  points: {sample: 2, trials: 3}  # 1 each unless told
#  trusted: false  # true runs submissions with no container, as your own code
#  limits: {processes: 256, output_mb: null, size_mb: 500}  # null = fitted to the input
