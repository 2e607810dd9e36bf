#!/usr/bin/env bash
#SBATCH --job-name=engram --nodes=4 --ntasks-per-node=1 --exclusive --time=24:00:00
#SBATCH --signal=B:TERM@120
# From the checkout, with Engram's environment active and the key exported:
#   sbatch examples/cluster/slurm.sbatch run --config study.toml --out runs/study
#   sbatch examples/cluster/slurm.sbatch resume runs/study
set -euo pipefail
RAY_AUTH_TOKEN=$(openssl rand -hex 32)
export RAY_AUTH_TOKEN RAY_AUTH_MODE=token
head=$(hostname --ip-address | cut -d' ' -f1)

srun --nodes=1 --ntasks=1 --nodelist="$SLURMD_NODENAME" examples/cluster/node.sh head "$head" &
until ray health-check --address="$head:6379" 2>/dev/null; do sleep 2; done
others=$((SLURM_JOB_NUM_NODES - 1))
srun --nodes="$others" --ntasks="$others" --exclude="$SLURMD_NODENAME" examples/cluster/node.sh worker "$head" &

# By exec, so that the signal before the time limit reaches Engram, which then stops cleanly.
exec engram "$@" --cluster "$head:6379"
