# address space: 64 GiB
# The sandbox wants a failure before its last step, `fix`, and all the checks are in that.
provoke() { false; }

# Each node's daemon gets its own processes, or seenit would find the other node's ranks too.
site() {
    sshd=off second_node
    slurm "NodeName=$PEER CPUs=8 RealMemory=2000" "PartitionName=both Nodes=$HOST,$PEER MaxTime=60" \
        SlurmdSpoolDir=/var/spool/slurmd-%n SlurmdPidFile=/run/slurmd-%n.pid
    local first start='unshare --pid --fork --mount-proc slurmd -D >/dev/null 2>&1 3>&- 4>&- &'
    first=$(cat "/run/slurmd-$HOST.pid")
    kill "$first"
    while ps -o stat= -p "$first" | grep -qv Z; do sleep 0.1; done
    eval "$start"
    on_peer "$start"
    until [ "$(sinfo -h -p both -t idle -o %D)" = 2 ]; do sleep 0.2; done
    sleep 1
}

seenit() { "$seenit_folder/seenit" "$@"; }
start() { sbatch --parsable -p both "$@"; }
until_ended() { while squeue -h -j "$1" | grep -q .; do sleep 0.3; done; }

# check PATTERN... -- ARGUMENTS: runs seenit, and fails unless what it prints has each pattern.
check() {
    local patterns=() pattern output
    while [ "$1" != -- ]; do patterns+=("$1"); shift; done
    shift
    output=$(seenit "$@" 2>&1) || true
    printf '\n$ seenit %s\n%s\n' "$*" "$output"
    for pattern in "${patterns[@]}"; do
        grep -Eq -- "$pattern" <<<"$output" || { echo "FAILED: no $pattern"; failures=$((failures + 1)); }
    done
}

# check_deadlock LIBRARY TRACER CODE PLACE ARTICLE
check_deadlock() {
    local job ranks
    mpi_source "write(1, \"started\\n\", 8); $3"
    "mpicc.$1" -g -w -o "$APP" "$APP.c"
    job=$(start -N 2 -n 4 --ntasks-per-node 2 --wrap "mpirun.$1 ./$APP")
    timeout 20 bash -c "until grep -sc started slurm-$job.out | grep -qx 4; do sleep 0.3; done" || { cat "slurm-$job.out"; return 1; }
    sleep 1
    rm -rf tools
    mkdir tools
    ln -s /usr/bin/{scontrol,sacct,srun,"$2"} tools
    check_with_tools "Took 4 stacks" "$4" "Nothing moved" "^Seen before" "^1\. $5" -- hang --job "$job" --interval 1 --bundle ticket
    grep -q "$APP.c" ticket
    ranks=$(ps -o stat= -C "$APP" | grep -c '^[RS]')
    [ "$ranks" = 4 ] || { echo "FAILED: $ranks ranks run on"; failures=$((failures + 1)); }
    scancel "$job"
    until_ended "$job"
}

check_with_tools() {
    seenit() { PATH=$PWD/tools "$seenit_folder/seenit" "$@"; }
    check "$@"
    seenit() { "$seenit_folder/seenit" "$@"; }
}

fix() {
    failures=0
    # UCX would take the two nodes for one machine, and try to share memory between them.
    export UCX_TLS=tcp,self UCX_NET_DEVICES=eth0
    local slow job
    slow=$(start --time 1 --wrap 'sleep 200')

    c_program '*(volatile int *)0 = 1;'
    mkdir logs
    job=$(start -N 2 -J mesh -o 'logs/%x-%j.out' -e 'logs/%x-%j-%N.err' --wrap "srun ./$APP")
    until_ended "$job"
    check "Job $job" "logs/mesh-$job-$HOST.err" "^1\..*([Ss]egmentation|segfault)" -- job

    job_script 'case $SLURM_ARRAY_TASK_ID in' "1 | 4) python3 -c 'import tidal' ;;" "2) ./$APP ;;" esac
    job=$(start --array 1-5 "$APP.sh")
    until_ended "$job"
    check "2 tasks completed" "2 tasks \(1, 4\)" "^1\..*[Mm]odule" "Job ${job}_2" "^1\..*([Ss]egmentation|segfault)" -- job

    job=$(start -N 3 --wrap true)
    until squeue -h -j "$job" | grep -q Partition; do sleep 0.3; done
    check "has not started" "Reason +Partition" "^1\..*Partition" -- job "$job"
    scancel "$job"

    job=$(start -o missing/%j.out --wrap true)
    until_ended "$job"
    check "folder for the output file .* does not exist" -- job "$job"

    local sum='MPI_Allreduce(MPI_IN_PLACE, &n, 1, MPI_INT, MPI_SUM, all);'
    local ring="n = 1 << 20; MPI_Send($WORD, n, MPI_DOUBLE, (rank + 1) % size, 0, all);
        MPI_Recv($WORD, n, MPI_DOUBLE, (rank + size - 1) % size, 0, all, MPI_STATUS_IGNORE);"
    local skipping="An MPI job hangs because some ranks skip" sending="An MPI job hangs because all ranks send"
    check_deadlock openmpi gdb "if (rank != 2) $sum" "rank 2 on $PEER in MPI_Finalize" "$skipping"
    check_deadlock openmpi eu-stack "$ring" "4 in MPI_Send at $APP.c" "$sending"
    check_deadlock mpich eu-stack "if (rank != 2) $sum" "rank 2 on $PEER in MPI_Finalize" "$skipping"
    check_deadlock mpich gdb "$ring" "4 in MPI_Send at $APP.c" "$sending"

    until_ended "$slow"
    : >"slurm-$slow.out"
    check "ran out of time" "used of 0:01:00" "^1\..*time" -- job "$slow"
    [ $failures = 0 ]
}
