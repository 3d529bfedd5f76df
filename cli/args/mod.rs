//! Defines the command line. Parsing, help, completions and man pages all come from this one definition.
//!
//! Each group of commands has a module. The doc comments on commands and arguments are their help texts: the first
//! paragraph is shown by `-h`, and all of them by `--help`. Examples are kept within 80 columns.

pub mod asking;
pub mod curation;
pub mod failures;
mod help;
pub mod history;
pub mod maintenance;
pub mod serving;
pub mod shared;
pub mod teaching;

use std::path::PathBuf;

use clap::{ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::{
    asking::AskingCommand, curation::CurationCommand, failures::FailureCommand, help::CommandGroup,
    history::HistoryCommand, maintenance::MaintenanceCommand, serving::ServingCommand,
};

/// The heading that keeps the flags of all commands apart from a command's own.
const GLOBAL_HEADING: &str = "Global options";

const AFTER_HELP: &str = "\
To get started:
  seenit ask job.log          Look a log up in the built-in articles
  seenit index support.mbox   Add your own support history
  seenit help COMMAND         Read more about a command

The exit status is 0 on success, 1 if nothing was found, and 2 on an error.";

/// seenit reads a log, and finds the earlier support case and the fix that worked.
#[derive(Parser)]
#[command(name = "seenit", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(flatten)]
    pub global: GlobalArgs,
    #[command(subcommand)]
    pub command: CliCommand,
}

#[derive(Args, Clone)]
pub struct GlobalArgs {
    /// Use the knowledge base in this folder [default: `kb` in the configuration, or else your user's data folder]
    #[arg(long, global = true, help_heading = GLOBAL_HEADING, env = "SEENIT_KB", value_name = "DIR")]
    pub kb: Option<PathBuf>,
    /// Read the configuration from this file [default: seenit.toml in the current folder, if there is one]
    #[arg(long, global = true, help_heading = GLOBAL_HEADING, env = "SEENIT_CONFIG", value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print debug messages on standard error. Use -vv to add messages from libraries. RUST_LOG takes precedence.
    #[arg(short, long, global = true, help_heading = GLOBAL_HEADING, action = ArgAction::Count)]
    pub verbose: u8,
}

/// Every command, by group. The groups are flattened, so a user types `seenit ask` and never a group's name.
#[derive(Subcommand)]
pub enum CliCommand {
    #[command(flatten)]
    Asking(AskingCommand),
    #[command(flatten)]
    Failure(FailureCommand),
    #[command(flatten)]
    History(HistoryCommand),
    #[command(flatten)]
    Curation(CurationCommand),
    #[command(flatten)]
    Serving(ServingCommand),
    #[command(flatten)]
    Maintenance(MaintenanceCommand),
}

/// The headings under which `seenit --help` lists the groups of [`CliCommand`].
const COMMAND_GROUPS: [CommandGroup; 6] = [
    CommandGroup { heading: "Asking", contains: AskingCommand::has_subcommand },
    CommandGroup { heading: "Asking where it fails", contains: FailureCommand::has_subcommand },
    CommandGroup { heading: "Adding history", contains: HistoryCommand::has_subcommand },
    CommandGroup { heading: "Curating", contains: CurationCommand::has_subcommand },
    CommandGroup { heading: "Running the bots and the web server", contains: ServingCommand::has_subcommand },
    CommandGroup { heading: "Maintenance", contains: MaintenanceCommand::has_subcommand },
];

/// Parses the process's arguments. It exits if they are wrong, or if they ask for help or the version.
pub fn parse() -> Cli {
    let mut definition = help::with_grouped_commands(Cli::command(), &COMMAND_GROUPS);
    let matches = definition.get_matches_mut();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut definition).exit())
}

#[cfg(test)]
mod tests {
    use clap::Command;

    use super::*;

    fn assert_documented(command: &Command) {
        let name = command.get_name();
        assert!(command.get_about().is_some(), "{name} has no help text");
        for argument in command.get_arguments() {
            assert!(argument.get_help().is_some(), "{} of {name} has no help text", argument.get_id());
        }
        for subcommand in command.get_subcommands() {
            assert_documented(subcommand);
        }
    }

    #[test]
    fn the_definition_is_consistent_and_everything_has_a_help_text() {
        Cli::command().debug_assert();
        assert_documented(&Cli::command());
    }

    #[test]
    fn every_command_belongs_to_one_group() {
        for command in Cli::command().get_subcommands() {
            let name = command.get_name();
            assert_eq!(COMMAND_GROUPS.iter().filter(|group| (group.contains)(name)).count(), 1, "{name}");
        }
    }
}
