//! Tests how `hang` copes with its tracer, and that answers name it.

use std::{fs, process::Command};

use super::{install, run_with_programs};
use crate::sandbox::{Sandbox, assert_holds};

/// Runs `hang` on a sleeping process, with `script` as gdb. The process must sleep on afterwards.
#[track_caller]
fn check(script: &str, status: i32, expected: &[&str]) {
    let sandbox = Sandbox::new();
    install(&sandbox, "gdb", &format!("[ $1 = --version ] && exit\nfor pid; do :; done\n{script}"));
    let mut sleeper = Command::new("sleep").arg("600").spawn().unwrap();
    let run = run_with_programs(&sandbox, &format!("hang {} --interval 0 --timeout 5", sleeper.id()));
    let state = fs::read_to_string(format!("/proc/{}/status", sleeper.id())).unwrap();
    sleeper.kill().unwrap();
    sleeper.wait().unwrap();
    let run = run.exits(status);
    assert_holds(run.out + &run.err, expected);
    assert!(!state.contains("stopped"), "{state}");
}

#[test]
fn a_tracer_that_stalls_leaves_the_process_running() {
    check("kill -STOP $pid; exec sleep 60", 2, &["did not answer in time"]);
}

#[test]
fn where_tracing_is_forbidden_it_says_what_to_do() {
    check("echo 'ptrace: Operation not permitted.' >&2; exit 1", 2, &["tracing is forbidden", "administrator"]);
}

#[test]
fn a_program_that_moves_is_not_called_hung() {
    check("echo \"#0  0x55 in relax () at solver.c:$$\"", 1, &["in relax at solver.c:", "not deadlocked"]);
}

#[test]
fn a_question_about_a_hang_is_told_how_to_get_the_stacks() {
    let sandbox = Sandbox::with_history();
    sandbox.pipe("ask", "My MPI job hangs when it runs on two nodes.").prints("seenit hang --job");
    sandbox.pipe("ask", "My MPI job is killed when it runs on two nodes.").omits("seenit hang");
}
