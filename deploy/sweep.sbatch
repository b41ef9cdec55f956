#!/usr/bin/env bash
# One shard of a sweep, as one task of a Slurm job array. The arguments are those of `dragnet sweep`:
#
#   sbatch --array=0-15 sweep.sbatch 16 trip --seeds 0..2000 --out results
#   dragnet sweep-report results
#
# The first is the count of shards, so that a single one can be queued again with --array=7.
# Set DRAGNET if the command is not on the nodes' PATH. All nodes must share the --out folder.
#SBATCH --job-name=dragnet-sweep
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if [[ ! ${1:-} =~ ^[0-9]+$ || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-LAST sweep.sbatch SHARDS SCENARIO --seeds A..B --out DIR" >&2
    exit 2
fi
shards=$1
shift

status=0
"${DRAGNET:-dragnet}" sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" || status=$?
# A run that fails is a result, not a failed task.
exit $((status == 1 ? 0 : status))
