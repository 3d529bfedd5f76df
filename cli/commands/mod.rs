//! Carries out the commands. Each module turns a command's arguments into calls to the engine, and prints the result.

mod add_source;
mod ask;
mod backup;
mod changes;
mod check;
mod curate;
mod doctor;
mod export;
mod forget;
mod hang;
mod index;
mod job;
mod log;
mod manual;
mod mcp;
mod notice;
mod problems;
mod refine;
mod replay;
mod report;
mod review;
mod run;
mod serve;
mod setup;
mod show;
mod signatures;
mod sources;
mod sync;
mod teach;

use crate::{
    args::{
        CliCommand, GlobalArgs,
        asking::AskingCommand,
        curation::CurationCommand,
        failures::FailureCommand,
        history::{HistoryCommand, SourceCommand},
        maintenance::MaintenanceCommand,
        serving::ServingCommand,
    },
    config,
    installation::Installation,
    status::CommandStatus,
};

pub fn run(global: &GlobalArgs, command: &CliCommand) -> anyhow::Result<CommandStatus> {
    // The configuration is loaded only for the commands that need it. `init`, for one, runs before it exists.
    let load = || Installation::load(global);
    let config_path = config::path_or_default(global.config.as_deref());
    match command {
        CliCommand::Asking(command) => match command {
            AskingCommand::Ask(args) => ask::ask(&load()?, args),
            AskingCommand::Search(args) => ask::search(&load()?, args),
            AskingCommand::Show(args) => show::run(&load()?, args),
            AskingCommand::Signatures(args) => signatures::run(&load()?, args),
        },
        CliCommand::Failure(command) => match command {
            FailureCommand::Job(args) => job::run(&load()?, args),
            FailureCommand::Hang(args) if args.on_node => hang::report_node(args),
            FailureCommand::Hang(args) => hang::run(&load()?, args),
            FailureCommand::Run(args) => Ok(run::run(global, args)),
            FailureCommand::Mcp(args) => mcp::run(&load()?, args),
        },
        CliCommand::History(command) => match command {
            HistoryCommand::Index(args) => index::run(&load()?, args),
            HistoryCommand::Source(SourceCommand::Add(args)) => add_source::run(config_path, args),
            HistoryCommand::Source(SourceCommand::Allow { name }) => sources::allow(&load()?, name),
            HistoryCommand::Source(SourceCommand::Audience { name, audience }) => {
                sources::set_audience(&load()?, name, *audience)
            }
            HistoryCommand::Sync(args) => sync::run(&load()?, args),
            HistoryCommand::Refine(args) => refine::run(&load()?, args),
            HistoryCommand::Status(output) => sources::status(&load()?, *output),
            HistoryCommand::Check(args) => check::run(&load()?, args),
        },
        CliCommand::Curation(command) => match command {
            CurationCommand::Review(args) => review::run(&load()?, args),
            CurationCommand::Problems(args) => problems::run(&load()?, args),
            CurationCommand::Curate(args) => curate::run(&load()?, args),
            CurationCommand::Notice(args) => notice::run(&load()?, args),
            CurationCommand::Changes(args) => changes::run(&load()?, args),
            CurationCommand::Report(args) => report::run(&load()?, args),
        },
        CliCommand::Serving(command) => match command {
            ServingCommand::Init => setup::init(config_path),
            ServingCommand::Setup(command) => setup::chat_platform(&load()?, command),
            ServingCommand::Doctor(output) => doctor::run(&load()?, *output),
            ServingCommand::Replay(args) => replay::run(&load()?, args),
            ServingCommand::Serve(args) => serve::run(&load()?, args),
            ServingCommand::Log(args) => log::run(&load()?, args),
        },
        CliCommand::Maintenance(command) => match command {
            MaintenanceCommand::Export(args) => export::run(&load()?, args),
            MaintenanceCommand::Backup { file } => backup::back_up(&load()?, file),
            MaintenanceCommand::Restore { file } => backup::restore(&load()?, file),
            MaintenanceCommand::Forget(args) => forget::run(&load()?, args),
            MaintenanceCommand::Completions { shell } => manual::completions(*shell),
            MaintenanceCommand::Man { out } => manual::man_pages(out.as_deref()),
        },
    }
}
