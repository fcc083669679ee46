#!/bin/sh
# Runs one command of a Streaming job, such as 0.mapper, in a folder of its own with the job's files.
# If it fails, the end of its standard error is left for the task's Java side to report.
top=$PWD
here=$top/${0%/*}
work=$(mktemp -d "$top/task.XXXXXX") && cd "$work" || exit 1
[ ! -d "$here/job" ] || ln -s "$here"/job/* .
# What the user has put into the DistributedCache, which Hadoop links under these names.
for cached in $(echo "${mapreduce_job_cache_archives:-},${mapreduce_job_cache_files:-}" | tr , ' '); do
  name=${cached##*[/#]}
  [ "$top/$name" = "$here" ] || [ -e "$name" ] || [ ! -e "$top/$name" ] || ln -s "$top/$name" .
done
# shellcheck disable=SC2317  # the command may call it
command -v python >/dev/null || python() { python3 "$@"; }

exec 3>&1
{
  # shellcheck source=/dev/null
  (. "$here/steps/$1") 2>&1 >&3 3>&-
  echo $? >"$work.status"
} | tee "$work.log" >&2
read -r status <"$work.status"
[ "$status" = 0 ] || {
  echo "the ${1#*.} exited with status $status"
  grep -v '^reporter:' "$work.log" | tail -n 30
} >"$top/failure-${mapreduce_task_attempt_id:-}"
exit "$status"
