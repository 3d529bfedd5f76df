//! The `seenit` command.
//!
//! `args` defines the command line, `commands` carries each command out through the engine, and `render` lays the
//! results out for the terminal. Results go to standard output, and progress and warnings go to standard error.

mod answerer;
mod args;
mod bundle;
mod client;
mod cluster;
mod commands;
mod config;
mod installation;
mod log_input;
mod logging;
mod render;
mod serve;
mod stacks;
mod status;
mod subprocess;
mod wrapper;

use std::{io, process::ExitCode};

use crate::{
    args::{Cli, CliCommand, serving::ServingCommand},
    logging::LogFormat,
    status::CommandStatus,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let status = match run(&args::parse()) {
        Ok(status) => status,
        // Whoever closed the pipe, such as `head`, has all the output that they wanted.
        Err(error) if is_broken_pipe(&error) => CommandStatus::Done,
        Err(error) => {
            render::warn(format_args!("{error:#}"));
            CommandStatus::Failed
        }
    };
    status.into()
}

fn run(cli: &Cli) -> anyhow::Result<CommandStatus> {
    let is_server = matches!(cli.command, CliCommand::Serving(ServingCommand::Serve(_)));
    let log_format = if is_server { LogFormat::Timestamped } else { LogFormat::Message };
    logging::start(cli.global.verbose, log_format)?;
    tracing::debug!(version = env!("CARGO_PKG_VERSION"), "starting");
    commands::run(&cli.global, &cli.command)
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
