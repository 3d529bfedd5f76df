//! What needs accounting or cgroups is tested here, on output in the form that the manual of `sacct` gives.

use std::fs;

use super::{install, run_with_programs};
use crate::sandbox::{KNOWN_ERROR, Sandbox, assert_holds, assert_lacks};

const HEADER: &str = "JobID|JobIDRaw|JobName|User|State|ExitCode|Elapsed|Timelimit|ReqTRES|AllocTRES|MaxRSS|NodeList|End|WorkDir|SubmitLine|FailedNode";

/// Returns a cluster whose controller has forgotten its jobs, and whose `sacct` is that of Slurm 23.02.
fn with_accounts(rows: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("rows", format!("{HEADER}\n{}\n", rows.join("\n")).replace('|', "\u{1f}"));
    install(&sandbox, "scontrol", "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1");
    install(&sandbox, "squeue", "true");
    install(
        &sandbox,
        "sacct",
        r#"case "$*" in *StdOut*) echo 'sacct: error: Invalid field requested: "StdOut"' >&2; exit 1;; esac; cat rows"#,
    );
    sandbox
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

fn job(id: &str, state: &str, exit: &str, end: i64, submitted: &str) -> String {
    let number = id.replace('_', "0");
    let failed_node = if state == "NODE_FAIL" { "n02" } else { "" };
    format!(
        "{id}|{number}|mesh|ann|{state}|{exit}|00:10:05|01:00:00|mem=8G|cpu=4,mem=8G,node=2||n[01-02]|{end}|.|{submitted}|{failed_node}"
    )
}

fn step(id: &str, state: &str, memory: &str) -> String {
    format!("{id}|{id}|batch||{state}|0:125|00:10:05|||cpu=2|{memory}|n01|1|||")
}

#[test]
fn a_job_with_an_empty_log_is_answered_by_its_state_with_the_figures() {
    for (state, steps, expected) in [
        (
            "OUT_OF_MEMORY",
            vec![step("70.batch", "OUT_OF_MEMORY", "4090M")],
            ["ran out of memory", "4.0 GiB used of 4.0 GiB", "--mem"],
        ),
        (
            "FAILED",
            vec![step("70.batch", "FAILED", "9M"), step("70.0", "OUT_OF_MEMORY", "3145728K")],
            ["out of memory", "3.0 GiB used", "--mem"],
        ),
        ("TIMEOUT", vec![], ["ran out of time", "0:10:05 used of 1:00:00", "--time"]),
        ("NODE_FAIL", vec![], ["lost a node", "Failed   n02", "requeue"]),
    ] {
        let sandbox = with_accounts(&[vec![job("70", state, "1:0", now(), "sbatch run.sh")], steps].concat());
        sandbox.write("slurm-70.out", "");
        assert_holds(run_with_programs(&sandbox, "job").ok().prints("Seen before").prints("(empty)").out, &expected);
    }
}

#[test]
fn an_arrays_failures_are_grouped_by_error() {
    let task = |task: usize, state| job(&format!("70_{task}"), state, "1:0", now(), "sbatch run.sh");
    let sandbox = with_accounts(&[task(1, "FAILED"), task(2, "COMPLETED"), task(3, "FAILED"), task(10, "FAILED")]);
    sandbox
        .write("run.sh", "#!/bin/bash\n#SBATCH --output=logs/%x-%2a.log\n")
        .write("logs/mesh-01.log", "Segmentation fault (core dumped)");
    sandbox.write("logs/mesh-03.log", KNOWN_ERROR).write("logs/mesh-10.log", KNOWN_ERROR.replace("n17", "n18"));
    let report = run_with_programs(&sandbox, "job 70 --json").ok().json();
    let groups: Vec<_> = report["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| {
            (group["tasks"].as_array().unwrap().len(), group["answer"]["matches"][0]["thread"].as_str().unwrap())
        })
        .collect();
    assert_eq!(
        (groups, &report["completed"]),
        (vec![(2, "loader-library-not-found"), (1, "segmentation-fault")], &1.into())
    );
    run_with_programs(&sandbox, "job 70").ok().prints("2 tasks (3, 10)");
}

#[test]
fn a_log_that_a_later_job_has_overwritten_is_not_blamed() {
    let sandbox = with_accounts(&[job("70", "FAILED", "3:0", 1_700_000_000, "sbatch -o job.out run.sh")]);
    sandbox.write("job.out", KNOWN_ERROR).write("slurm-170.out", KNOWN_ERROR).write("slurm-70_1.out", KNOWN_ERROR);
    run_with_programs(&sandbox, "job 70").prints("exit code 3").prints("another job").omits("libhdf5");
}

#[test]
fn the_command_line_overrules_the_script_and_the_usual_file_is_read_beside_that_for_errors() {
    for (submitted, directive, log) in
        [("sbatch -o new.out run.sh", "-o old.out", "new.out"), ("sbatch run.sh", "-e job.err", "slurm-70.out")]
    {
        let sandbox = with_accounts(&[job("70", "FAILED", "1:0", now(), submitted)]);
        sandbox
            .write("run.sh", format!("#!/bin/sh\n#SBATCH {directive}\n"))
            .write("job.err", "")
            .write(log, KNOWN_ERROR);
        sandbox.write("old.out", "cp: error writing 'a': Disk quota exceeded");
        run_with_programs(&sandbox, "job 70").ok().prints("libhdf5").omits("quota");
    }
}

#[test]
fn a_bare_exit_code_lists_no_case() {
    let sandbox = with_accounts(&[job("70", "FAILED", "3:0", now(), "sbatch run.sh")]);
    run_with_programs(sandbox.write("slurm-70.out", ""), "job").exits(1).omits("mpirun");
}

#[test]
fn a_job_that_the_scheduler_has_forgotten_is_read_from_its_folder() {
    let sandbox = with_accounts(&[]);
    install(&sandbox, "sacct", "echo 'Slurm accounting storage is disabled' >&2; exit 1");
    sandbox.write("slurm-70_1.out", KNOWN_ERROR).write("slurm-170.out", KNOWN_ERROR);
    run_with_programs(&sandbox, "job 7").exits(2).warns("does not know job 7");
    run_with_programs(&sandbox, "job").exits(2).warns("Name one");
    sandbox.write("logs/mesh-7.err", format!("export API_TOKEN=abcd1234efgh5678\ncd /home/annlee/run\n{KNOWN_ERROR}"));
    run_with_programs(&sandbox, "job 7 --bundle ticket").ok().prints("Seen before").prints("storage is disabled");
    let bundle = fs::read_to_string(sandbox.path("ticket")).unwrap();
    assert_holds(&bundle, &["Job 7", "libhdf5.so.103", "hdf5/1.10"]);
    assert_lacks(&bundle, &["abcd1234", "annlee"]);
}

#[test]
fn without_slurm_or_with_a_bad_id_the_cause_is_named() {
    run_with_programs(&Sandbox::new(), "job 7").exits(2).warns("not on the PATH");
    run_with_programs(&Sandbox::new(), "job slurm-7.out").exits(2).warns("looks like 4711");
}
