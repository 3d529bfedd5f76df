//! The arguments of the commands that answer questions and show cases.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Args, Subcommand};
use url::Url;

use super::shared::OutputArgs;

const ASK_EXAMPLES: &str = "\
Examples:
  seenit ask slurm-4711.out
  ./job 2>&1 | seenit ask
  seenit ask --json --limit 5 job.out job.err";

const SEARCH_EXAMPLES: &str = "\
Examples:
  seenit search mpirun hangs on two nodes
  seenit search '\"held broken packages\"' ubuntu
  seenit search -- gcc -lhdf5 not found";

const SHOW_EXAMPLES: &str = "\
Example:
  seenit show 7k2m9x4qv1bd --explain";

const SIGNATURES_EXAMPLES: &str = "\
Example:
  seenit signatures build.log --limit 3";

#[derive(Subcommand)]
pub enum AskingCommand {
    /// Find the earlier cases that match a log, and show their fixes.
    ///
    /// seenit picks the errors out of the log, and looks for them in your support history and in its built-in articles.
    /// A question in prose works too, and so does a screenshot if `tesseract` is installed.
    /// The exit status is 1 if nothing was found.
    #[command(after_long_help = ASK_EXAMPLES)]
    Ask(AskArgs),
    /// Find the cases that hold a few words.
    ///
    /// Cases that are probably the same problem come first, and then those that hold all the words. Words in double
    /// quotes must stand together, a typo is corrected, and a case's id finds that case. The exit status is 1 if nothing
    /// was found.
    #[command(after_long_help = SEARCH_EXAMPLES)]
    Search(SearchArgs),
    /// Show one case in full.
    ///
    /// A case is one problem from a thread, with what was tried and what fixed it.
    #[command(after_long_help = SHOW_EXAMPLES)]
    Show(ShowArgs),
    /// List the errors that seenit finds in a log.
    ///
    /// A signature is an error message in which the parts that vary, such as hosts and numbers, are masked. The most
    /// important one is listed first. This command needs no knowledge base. The exit status is 1 if nothing was found.
    #[command(after_long_help = SIGNATURES_EXAMPLES)]
    Signatures(SignaturesArgs),
}

#[derive(Args)]
pub struct AskArgs {
    /// The log to read. Several files are read as one question [default: standard input]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Answer many questions. Each line of FILE is a JSON object with "id" and "text", and gets one line of JSON back.
    #[arg(long, value_name = "FILE", conflicts_with = "files")]
    pub batch: Option<PathBuf>,
    #[command(flatten)]
    pub answer: AnswerArgs,
}

#[derive(Args)]
pub struct SearchArgs {
    /// The words to look for. If one starts with a dash, put -- before the words.
    #[arg(required = true, allow_negative_numbers = true)]
    pub words: Vec<String>,
    #[command(flatten)]
    pub answer: AnswerArgs,
}

#[derive(Args)]
pub struct AnswerArgs {
    #[command(flatten)]
    pub server: ServerArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List at most this many cases.
    #[arg(long, value_name = "N", default_value = "3")]
    pub limit: NonZeroUsize,
    /// List the nearest cases even if none of them is a good match.
    #[arg(long)]
    pub all: bool,
    /// Leave out the built-in articles.
    #[arg(long)]
    pub no_starter: bool,
    /// Do not have your site's language model judge the answer.
    #[arg(long)]
    pub no_model: bool,
    /// Show the features that each case was ranked by, and the reason if there is no match.
    #[arg(long)]
    pub explain: bool,
}

impl AnswerArgs {
    /// Returns the arguments of a command that has no flags to shape its answer.
    pub fn plain(server: Option<Url>, output: OutputArgs, limit: NonZeroUsize) -> Self {
        Self {
            server: ServerArgs { url: server },
            output,
            limit,
            all: false,
            no_starter: false,
            no_model: false,
            explain: false,
        }
    }
}

#[derive(Args)]
pub struct ServerArgs {
    /// Ask the `seenit serve` at this address instead of a local knowledge base. If it needs a token, set SEENIT_TOKEN.
    #[arg(long = "server", env = "SEENIT_SERVER", value_name = "URL")]
    pub url: Option<Url>,
}

#[derive(Args)]
pub struct ShowArgs {
    /// The id of the case, as `seenit ask` prints it.
    pub case: String,
    #[command(flatten)]
    pub server: ServerArgs,
    /// Also show the thread post by post, with the number and the role of each post, and who chose the fix. This needs a local knowledge base.
    #[arg(long, conflicts_with = "json")]
    pub explain: bool,
    /// Show the case as the public sees it.
    #[arg(long)]
    pub public: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct SignaturesArgs {
    /// The log to read [default: standard input]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    /// List at most this many signatures.
    #[arg(long, value_name = "N", default_value = "10")]
    pub limit: NonZeroUsize,
    /// Print every line of the log in its masked form, instead of the signatures.
    #[arg(long, conflicts_with_all = ["json", "explain"])]
    pub each_line: bool,
    /// Show the features that each signature was ranked by.
    #[arg(long)]
    pub explain: bool,
}
