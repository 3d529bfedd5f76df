//! A wrapped command behaves as it does alone.

use std::{
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::Command,
};

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{KNOWN_ERROR, Run, Sandbox, assert_holds};

fn wrapping(sandbox: &Sandbox, flags: &str, script: &str) -> Command {
    let mut command = sandbox.command(&format!("run{flags} -- /bin/sh -c"));
    command.arg(script).env("PATH", "/usr/bin:/bin");
    command
}

#[test]
fn output_input_and_status_pass_through_and_a_failure_is_answered() {
    let sandbox = Sandbox::with_history();
    let run = Run::of(&mut wrapping(&sandbox, "", "cat; printf warning >&2"), "in\r\nput").ok();
    assert_eq!((&*run.out, &*run.err), ("in\r\nput", "warning"));

    let failing = format!("seq 1000000; echo '{KNOWN_ERROR}' >&2; exit 42");
    let run = Run::of(&mut wrapping(&sandbox, " --bundle ticket", &failing), "").exits(42).warns("module load hdf5");
    assert!(run.out.lines().count() == 1_000_000 && run.err.starts_with(KNOWN_ERROR));
    assert_holds(std::fs::read_to_string(sandbox.path("ticket")).unwrap(), &["status 42", "libhdf5.so.103"]);
    let run = Run::of(&mut wrapping(&sandbox, " --json", &failing), "").exits(42);
    let failure: serde_json::Value = serde_json::from_str(run.err.lines().last().unwrap()).unwrap();
    assert_eq!((&failure["exit_code"], &failure["answer"]["verdict"]), (&42.into(), &"match".into()));
}

#[test]
fn no_fault_of_seenits_changes_the_result() {
    let sandbox = Sandbox::new();
    sandbox.write("seenit.toml", "not [toml");
    for flags in ["", " --server nonsense", " --bundle no/folder/ticket"] {
        assert_eq!(Run::of(&mut wrapping(&sandbox, flags, "echo fine"), "").ok().err, "");
        let _ = Run::of(&mut wrapping(&sandbox, flags, "exit 7"), "").exits(7).warns("there is no answer");
    }
    sandbox.run("run -- /no/such/program").exits(127).warns("cannot run");
}

#[test]
fn output_that_cannot_be_written_is_no_success() {
    let full_disk = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = wrapping(&Sandbox::new(), "", "echo result").stdout(full_disk).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_holds(String::from_utf8_lossy(&output.stderr), &["No space left"]);
}

#[test]
fn signals_pass_in_both_directions() {
    let sandbox = Sandbox::with_history();
    for signal in [Signal::SEGV, Signal::KILL, Signal::TERM] {
        let output = wrapping(&sandbox, "", &format!("ulimit -c 0; kill -{} $$", signal.as_raw())).output().unwrap();
        assert_eq!((output.status.signal(), output.stderr.is_empty()), (Some(signal.as_raw()), signal == Signal::TERM));
    }
    let mut wrapper =
        wrapping(&sandbox, "", "trap 'exit 0' USR1; echo ready; while sleep 0.1; do :; done").spawn().unwrap();
    BufReader::new(wrapper.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&wrapper), Signal::USR1).unwrap();
    assert!(wrapper.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_reaches_the_command_and_what_it_leaves_behind_can_still_print() {
    let sandbox = Sandbox::new();
    let mut wrapper = wrapping(&sandbox, "", "exec yes").spawn().unwrap();
    drop(wrapper.stdout.take());
    assert_eq!(wrapper.wait().unwrap().signal(), Some(Signal::PIPE.as_raw()));

    let mut wrapper =
        wrapping(&sandbox, "", "(until [ -e go ]; do sleep 0.1; done; echo late) & echo early").spawn().unwrap();
    assert!(wrapper.wait().unwrap().success());
    sandbox.write("go", "");
    assert_eq!(std::io::read_to_string(wrapper.stdout.take().unwrap()).unwrap(), "early\nlate\n");
}
