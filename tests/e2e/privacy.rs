use crate::sandbox::{Sandbox, thread};

#[test]
fn a_secret_is_neither_stored_nor_echoed() {
    let sandbox = Sandbox::new();
    let log = "error: login failed with password=hunterhunter2";
    sandbox
        .write("t.jsonl", thread("1", log, &[log, "Try --password hunterhunter2 instead."]))
        .run("index t.jsonl")
        .ok();
    assert!(sandbox.base_holds("login failed") && !sandbox.base_holds("hunterhunter2"));
    for command in ["ask", "ask --json", "signatures", "signatures --each-line"] {
        assert!(!sandbox.pipe(command, log).prints("login failed").out.contains("hunterhunter2"), "{command}");
    }
}

#[test]
fn adding_files_never_changes_an_audience() {
    let sandbox = Sandbox::with_history();
    sandbox.run("index history.jsonl --public").exits(2).warns("seenit source audience local public");
    sandbox.run("status").prints("local (staff)");
    sandbox.run("index history.jsonl --source forum --public").ok();
    sandbox.run("index history.jsonl --source forum").ok().prints("forum (public)");
    sandbox.run("source audience local public").ok();
    sandbox.run("index history.jsonl").exits(2).warns("the source local is public");
}

#[cfg(unix)]
#[test]
fn a_base_is_private_even_in_a_folder_that_is_not() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::new();
    sandbox.write("kb/notes", "").write("t.jsonl", thread("1", "", &["x"])).run("index t.jsonl").ok();
    assert_eq!(
        ["kb/seenit.db", "kb/seenit.index"].map(|name| sandbox.path(name).metadata().unwrap().mode() & 0o77),
        [0, 0]
    );
}
