//! The arguments of the commands that start from a job, a process or an assistant instead of a log.

use std::{ffi::OsString, path::PathBuf};

use clap::{Args, Subcommand};

use super::{
    asking::{AnswerArgs, ServerArgs},
    shared::OutputArgs,
};
use crate::cluster::JobId;

const JOB_EXAMPLES: &str = "\
Examples:
  seenit job
  seenit job 4711_3 --bundle ticket.txt";

const HANG_EXAMPLES: &str = "\
Examples:
  seenit hang --job 4711
  seenit hang $(pgrep -u $USER -x solver)";

const RUN_EXAMPLES: &str = "\
Examples:
  seenit run -- make -j 8
  seenit run --bundle ticket.txt -- srun ./solver";

#[derive(Subcommand)]
pub enum FailureCommand {
    /// Explain a Slurm job that has failed or does not start.
    ///
    /// seenit reads the job's output files together with what the scheduler knows, such as its memory and time. The
    /// failures of an array are grouped by error. The exit status is 1 if no case was found.
    #[command(after_long_help = JOB_EXAMPLES)]
    Job(JobArgs),
    /// Show where the ranks of a hung program are, and look that up.
    ///
    /// seenit takes the stack of each of your ranks twice, with `eu-stack` or `gdb`. They are paused only for that, and
    /// keep running. The exit status is 1 if no case was found.
    #[command(after_long_help = HANG_EXAMPLES)]
    Hang(HangArgs),
    /// Run a command, and look its error up if it fails.
    ///
    /// Its output, input, signals and exit status pass through unchanged. The answer goes to standard error.
    #[command(after_long_help = RUN_EXAMPLES)]
    Run(RunArgs),
    /// Let a coding assistant search the knowledge base.
    ///
    /// This serves the Model Context Protocol on standard input and output, with the read-only tools ask, search and case.
    Mcp(McpArgs),
}

#[derive(Args)]
pub struct JobArgs {
    /// The id of a job, of an array, or of one of its tasks [default: your last failed job]
    pub id: Option<JobId>,
    #[command(flatten)]
    pub bundle: BundleArgs,
    #[command(flatten)]
    pub answer: AnswerArgs,
}

#[derive(Args)]
pub struct HangArgs {
    /// The processes on this machine. A launcher such as mpirun stands for the ranks that it has started here.
    #[arg(value_name = "PID", required_unless_present = "job", conflicts_with = "job")]
    pub pids: Vec<u32>,
    /// Look at the ranks of this running Slurm job, on all its nodes.
    #[arg(long, value_name = "ID")]
    pub job: Option<JobId>,
    /// Wait this long between the two looks.
    #[arg(long, value_name = "SECONDS", default_value = "3")]
    pub interval: u16,
    /// Take no more stacks after this long.
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    pub timeout: u16,
    /// This is how seenit calls itself on each node of the job with this id.
    #[arg(long, hide = true, requires = "job")]
    pub on_node: bool,
    #[command(flatten)]
    pub bundle: BundleArgs,
    #[command(flatten)]
    pub answer: AnswerArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// The command and its arguments.
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
    // It is parsed later, so that a bad SEENIT_SERVER does not keep the command from running.
    /// Ask the `seenit serve` at this address instead of a local knowledge base. If it needs a token, set SEENIT_TOKEN.
    #[arg(long, env = "SEENIT_SERVER", value_name = "URL")]
    pub server: Option<String>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub bundle: BundleArgs,
}

#[derive(Args)]
pub struct McpArgs {
    #[command(flatten)]
    pub server: ServerArgs,
    /// Show the assistant only what the public may see of the local knowledge base.
    #[arg(long, conflicts_with = "url")]
    pub public: bool,
}

#[derive(Args, Clone)]
pub struct BundleArgs {
    /// Also write what a ticket needs into this file, without secrets and personal details.
    #[arg(long = "bundle", value_name = "FILE")]
    pub file: Option<PathBuf>,
}
