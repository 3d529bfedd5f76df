//! Tests `job`, `hang` and `run`. `tests/slurm/run` tries the first two on a real cluster.

mod hang;
mod job;
mod run;

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use crate::sandbox::{Run, Sandbox};

/// Puts a shell script on the PATH that [`run_with_programs`] gives.
fn install(sandbox: &Sandbox, name: &str, script: &str) {
    let path = format!("bin/{name}");
    sandbox.write(&path, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
    fs::set_permissions(sandbox.path(&path), Permissions::from_mode(0o755)).unwrap();
}

/// Runs seenit with the built-in articles, and with no other programs than the installed ones.
#[must_use = "check the exit status"]
fn run_with_programs(sandbox: &Sandbox, arguments: &str) -> Run {
    Run::of(
        sandbox
            .command(arguments)
            .env_remove("SEENIT_KB")
            .env("PATH", sandbox.path("bin"))
            .env("LOADEDMODULES", "gcc/12:hdf5/1.10"),
        "",
    )
}
