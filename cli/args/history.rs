//! The arguments of the commands that add support history to the knowledge base.

use std::path::PathBuf;

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use seenit_indexer::formats::{self, Format, link::LinkTemplate};
use seenit_kb::audience::{Audience, SourceName};
use url::Url;

use super::shared::{OutputArgs, audience_parser};

const INDEX_EXAMPLES: &str = "\
Examples:
  seenit index tickets.csv
  seenit index archives/ --source users-list --public
  seenit index tickets.csv --link 'https://help.example.org/ticket/{id}'
  seenit index site/ --format docs --base-url https://docs.example.org --source guide";

const GUIDE_FORMAT: &str = "docs";

const SOURCE_ADD_EXAMPLES: &str = "\
Examples:
  seenit source add https://forum.example.org --public
  seenit source add https://github.com/example/solver --token-env GITHUB_TOKEN";

const SYNC_EXAMPLES: &str = "\
Examples:
  seenit sync
  seenit sync forum --full";

const REFINE_EXAMPLES: &str = "\
Examples:
  seenit refine --dry-run
  seenit refine --source tickets --budget 5000000
  seenit refine --undo";

#[derive(Subcommand)]
pub enum HistoryCommand {
    /// Add files, folders and archives to the knowledge base.
    ///
    /// seenit detects the format of each file, turns its threads into cases, and creates the knowledge base if there is
    /// none. Indexing the same files again updates their threads, and makes no copies. If some input cannot be read, the
    /// rest is still indexed and the exit status is 2.
    #[command(after_long_help = INDEX_EXAMPLES)]
    Index(IndexArgs),
    /// Connect a forum, tracker or helpdesk, or change a source.
    #[command(subcommand)]
    Source(SourceCommand),
    /// Fetch new and changed threads from the configured sources.
    ///
    /// Use `seenit source add` to configure a source. `seenit serve` syncs on a schedule by itself.
    #[command(after_long_help = SYNC_EXAMPLES)]
    Sync(SyncArgs),
    /// Have your site's language model read the threads, and pick their fixes.
    ///
    /// The model is the one under [model] in the configuration. It only chooses among people's sentences, so every quote
    /// stays a person's words. Cases that were shown or recur are read first. The command can be interrupted, and never
    /// asks the same thing twice. `seenit serve` does this in the background by itself.
    #[command(after_long_help = REFINE_EXAMPLES)]
    Refine(RefineArgs),
    /// Show the sources, and how many threads and cases each has.
    Status(OutputArgs),
    /// Check a folder of articles before you index it.
    ///
    /// Each article must be well formed, and must be the first answer to each of its sample logs. The samples for
    /// NAME.md are the logs in its problem section, and the files NAME.log and NAME.*.log. Logs of successful runs should match no
    /// article: name them *.healthy.log, or put them in a folder named healthy. The exit status is 2 if there is an error.
    Check(CheckArgs),
}

#[derive(Args)]
pub struct IndexArgs {
    /// The files, folders and archives to read.
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Put the threads into the source with this name [default: local]
    #[arg(long, value_name = "NAME")]
    pub source: Option<SourceName>,
    /// If the source is new, let anybody read its cases. By default, only staff can read them.
    #[arg(long)]
    pub public: bool,
    /// Read every file in this format, instead of detecting the format. With `docs`, each path is a MkDocs or Sphinx guide.
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    pub format: Option<IndexFormat>,
    /// Link the cases to the site at this address. Give it for an export that lacks its site's address.
    #[arg(long, value_name = "URL")]
    pub base_url: Option<Url>,
    /// Link each mail or ticket that has no link to this address, in which {id} stands for its Message-ID or its id.
    #[arg(long, value_name = "TEMPLATE")]
    pub link: Option<LinkTemplate>,
    /// Remove the pages that a guide no longer has, even if they are most of it.
    #[arg(long)]
    pub accept_removals: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Clone, Copy)]
pub enum IndexFormat {
    Files(Format),
    Guide,
}

#[derive(Subcommand)]
pub enum SourceCommand {
    /// Add a forum, list archive, tracker, chat channel or helpdesk.
    ///
    /// seenit works out which service is at the address, checks that it can be read, and appends an entry to the
    /// configuration. Run `seenit sync` afterwards to fetch its threads.
    #[command(after_long_help = SOURCE_ADD_EXAMPLES)]
    Add(Box<AddSourceArgs>),
    /// Allow a source that `seenit forget` erased to be added again.
    Allow {
        /// The name of the erased source.
        name: SourceName,
    },
    /// Set who may read the cases of a source.
    Audience {
        /// The name of the source, as `seenit status` prints it.
        name: SourceName,
        /// Whether anybody may read its cases, or only staff.
        #[arg(value_parser = audience_parser())]
        audience: Audience,
    },
}

#[derive(Args)]
pub struct AddSourceArgs {
    /// The address of any page of the forum, list archive, repository, channel or helpdesk.
    pub url: Url,
    /// Give the source this name [default: a name made from the address]
    #[arg(long)]
    pub name: Option<SourceName>,
    /// Let anybody read its cases. By default, only staff can read them.
    #[arg(long)]
    pub public: bool,
    /// Name the kind of service, such as discourse or rt, if it is not recognised. The address is then used as it is.
    #[arg(long)]
    pub kind: Option<String>,
    /// Read the service's token from this environment variable.
    #[arg(long, value_name = "NAME", conflicts_with = "token_file")]
    pub token_env: Option<String>,
    /// Read the service's token from this file.
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Set another key of the source's entry, such as email=bot@example.org. This flag can be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Do not ask before making a helpdesk public.
    #[arg(long)]
    pub yes: bool,
}

#[derive(Args)]
pub struct SyncArgs {
    /// The names of the sources to sync [default: all that are configured]
    #[arg(value_name = "SOURCE")]
    pub sources: Vec<SourceName>,
    /// Fetch everything again, and not only what has changed.
    #[arg(long)]
    pub full: bool,
    /// Remove the threads that the service no longer has, even if there are suspiciously many.
    #[arg(long)]
    pub accept_removals: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct RefineArgs {
    /// Read only the threads of this source.
    #[arg(long, value_name = "NAME")]
    pub source: Option<SourceName>,
    /// Send at most this many threads.
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Spend at most this many tokens, counting prompts and replies.
    #[arg(long, value_name = "TOKENS")]
    pub budget: Option<u64>,
    /// Count the threads and their tokens, and send nothing.
    #[arg(long)]
    pub dry_run: bool,
    /// Also ask again about the threads whose reply could not be used.
    #[arg(long, conflicts_with = "dry_run")]
    pub retry: bool,
    /// Make all cases without the model again. `seenit serve` then has nothing read until the next `seenit refine`.
    #[arg(long, conflicts_with_all = ["source", "limit", "budget", "dry_run", "retry"])]
    pub undo: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// The folder that holds the Markdown articles and their sample logs.
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
}

fn format_parser() -> impl TypedValueParser<Value = IndexFormat> {
    let names = formats::ALL.iter().map(|format| format.name).chain([GUIDE_FORMAT]);
    PossibleValuesParser::new(names).map(|name| Format::named(&name).map_or(IndexFormat::Guide, IndexFormat::Files))
}
