# One job's failure stops no other, so the report holds every check.
keep-going: true
# After a crash the same command carries on. The workflow holds a lock of its own, which the
# system releases when the run dies.
rerun-incomplete: true
nolock: true
# The default scheduler starts a solver for every decision.
scheduler: greedy
