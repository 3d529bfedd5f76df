//! `index`: reads files, folders and archives into one source of the knowledge base.
//!
//! An unreadable file or record does not stop the run. It is reported, the rest is indexed, and the exit status is 2. So it
//! is if the run finds nothing to import.

mod diagnostics;
mod report;

use anyhow::{Context, bail};
use foldhash::HashSet;
use indicatif::ProgressBar;
use seenit_engine::{
    Engine, Starter,
    ingest::{Ingest, replaces_built_in_article},
};
use seenit_indexer::{
    files::{self, InputFile},
    formats::{self, Diagnostic, Flow, Record},
    guide::GuideFolder,
};
use seenit_kb::{
    audience::{Audience, SourceName},
    source::Source,
};
use seenit_logs::text::printable;

use self::{diagnostics::DiagnosticReporter, report::IndexReport};
use crate::{
    args::history::{IndexArgs, IndexFormat},
    installation::Installation,
    render::{self, progress},
    status::CommandStatus,
};

/// So many pages may always go at once, and beyond that half of a guide.
const MAX_UNDOUBTED_REMOVALS: usize = 4;
const PAGE_WITHOUT_TEXT: Diagnostic = Diagnostic::Skipped("a page without text of its own");

/// What a run is to read.
enum Inputs {
    Files(Vec<InputFile>),
    Guides(Vec<GuideFolder>),
}

struct IndexRun<'a> {
    ingest: Ingest<'a>,
    progress: &'a ProgressBar,
    diagnostics: DiagnosticReporter<'a>,
    /// How many pages a guide no longer has.
    removed: usize,
    /// The ids of the built-in articles that one of this run replaces.
    replaced_articles: Vec<String>,
}

pub fn run(installation: &Installation, args: &IndexArgs) -> anyhow::Result<CommandStatus> {
    let progress = progress::bytes_read(0);
    let mut diagnostics = DiagnosticReporter::new(&progress);
    let inputs = match args.format {
        Some(IndexFormat::Guide) => Inputs::Guides(find_guides(args)?),
        _ => Inputs::Files(find_files(installation, args, &mut diagnostics)?),
    };

    let engine = installation.open_or_create(Starter::Off)?;
    let source = target_source(&engine, args)?;
    let ingest = engine.ingest(source.clone())?;
    let mut run = IndexRun { ingest, progress: &progress, diagnostics, removed: 0, replaced_articles: Vec::new() };
    progress.enable_steady_tick(progress::TICK_INTERVAL);
    match inputs {
        Inputs::Files(files) => run.read_files(&files, installation, args)?,
        Inputs::Guides(guides) => run.read_guides(&guides, args)?,
    }
    progress.set_message("making cases");
    let IndexRun { mut ingest, diagnostics, removed, replaced_articles, .. } = run;
    let gaps = ingest.gaps()?;
    let tally = ingest.finish()?;
    progress.finish_and_clear();

    let diagnostics = diagnostics.into_counts();
    let report = IndexReport { tally, diagnostics, gaps, removed, replaced_articles, source: engine.summary(source)? };
    if args.output.json {
        render::print_json(&report)?;
    } else {
        report.print()?;
    }
    if report.has_found_nothing() {
        render::warn("nothing was imported");
        return Ok(CommandStatus::Failed);
    }
    Ok(if report.diagnostics.unreadable > 0 { CommandStatus::Failed } else { CommandStatus::Done })
}

fn find_files(
    installation: &Installation,
    args: &IndexArgs,
    diagnostics: &mut DiagnosticReporter<'_>,
) -> anyhow::Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for entry in files::find(&args.paths, &installation.base_folder()?) {
        match entry {
            Ok(file) => files.push(file),
            Err((path, diagnostic)) => diagnostics.report(&path.to_string_lossy(), &diagnostic),
        }
    }
    if files.is_empty() {
        bail!("there is no file to index");
    }
    Ok(files)
}

fn find_guides(args: &IndexArgs) -> anyhow::Result<Vec<GuideFolder>> {
    if args.base_url.is_some() && args.paths.len() > 1 {
        bail!(
            "one address fits one guide. Name the guide's folder alone, and index any other guide in a run of its own"
        );
    }
    let mut guides = Vec::new();
    for path in &args.paths {
        let guide = GuideFolder::open(path, args.base_url.as_ref())
            .with_context(|| format!("cannot read {}", path.display()))?;
        if guide.pages.is_empty() {
            bail!(
                "{} holds no page in HTML, Markdown or reStructuredText. Name a guide's folder, unpacked",
                path.display()
            );
        }
        guides.push(guide);
    }
    if args.base_url.is_none() {
        render::warn("answers cannot link to this guide. Give the address of its site with --base-url");
    }
    Ok(guides)
}

/// Returns the source that the files go to, and creates it if it is new.
///
/// Adding files never changes a source's audience, and never makes a file public by an oversight.
fn target_source(engine: &Engine, args: &IndexArgs) -> anyhow::Result<Source> {
    let name = args.source.clone().unwrap_or_else(SourceName::local);
    if name == SourceName::starter() {
        bail!("the source name {name} is reserved for the built-in articles. Choose another name with --source");
    }
    let audience_if_new = if args.public { Audience::Public } else { Audience::Staff };
    let source = engine.ensure_source(&name, audience_if_new)?;
    if source.audience == Audience::Staff && args.public {
        bail!(
            "the source {name} is for staff, and adding files does not change that. Put public files in a source of \
             their own with --source NAME, or publish all of {name} with `seenit source audience {name} public`"
        );
    }
    if source.audience == Audience::Public && !args.public && args.source.is_none() {
        bail!(
            "the source {name} is public. Add --public if anybody may read these files too, or else name another \
             source with --source NAME"
        );
    }
    Ok(source)
}

impl IndexRun<'_> {
    /// Fails only if the records cannot be stored.
    fn read_files(&mut self, files: &[InputFile], installation: &Installation, args: &IndexArgs) -> anyhow::Result<()> {
        let progress = self.progress;
        progress.set_length(files.iter().map(|file| file.bytes).sum());
        tracing::debug!(files = files.len(), total_bytes = progress.length(), "indexing");
        let config = &installation.config;
        let (site, link) = (args.base_url.as_ref(), args.link.as_ref());
        let context = formats::Context { path: "", site, link, csv: Some(&config.csv), layouts: &config.pages };
        let format = if let Some(IndexFormat::Files(format)) = args.format { Some(format) } else { None };
        let reader = files::Reader { format, context, progress: &|bytes| progress.inc(bytes) };
        for file in files {
            progress.set_message(printable(&file.path.to_string_lossy()).into_owned());
            let mut store_result = Ok(());
            // Reading stops early only after a failure to store, and `store_result` has that.
            let _ = reader.read(file, &mut |name, record| {
                store_result = self.take(name, record);
                if store_result.is_ok() { Flow::Continue(()) } else { Flow::Break(()) }
            });
            store_result?;
        }
        Ok(())
    }

    fn read_guides(&mut self, guides: &[GuideFolder], args: &IndexArgs) -> anyhow::Result<()> {
        // Two folders of one name count as one guide.
        let listed: HashSet<&String> = guides.iter().flat_map(|guide| &guide.pages).map(|page| &page.id).collect();
        for guide in guides {
            let stored = self.ingest.pages_of_guide(&guide.name)?;
            let mut gone: Vec<String> =
                stored.iter().filter(|id| guide.is_complete && !listed.contains(id)).cloned().collect();
            if gone.len() > MAX_UNDOUBTED_REMOVALS.max(stored.len() / 2) && !args.accept_removals {
                bail!(
                    "{} of the {} stored pages of {} are not in this folder, so it may be the wrong one. If they are really \
                     gone, add --accept-removals",
                    gone.len(),
                    stored.len(),
                    guide.name
                );
            }
            for page in &guide.pages {
                let name = page.path.to_string_lossy();
                self.progress.set_message(printable(&name).into_owned());
                // A page that cannot be read stays as it was stored, and one that was emptied goes.
                let thread = guide.read(page).transpose();
                if thread.is_none() && stored.contains(&page.id) {
                    gone.push(page.id.clone());
                }
                self.take(&name, thread.unwrap_or(Err(PAGE_WITHOUT_TEXT)).map(Record::Thread))?;
            }
            self.ingest.remove_threads(&gone)?;
            self.removed += gone.len();
        }
        Ok(())
    }

    fn take(&mut self, file: &str, record: Result<Record, Diagnostic>) -> anyhow::Result<()> {
        if let Ok(Record::Thread(thread)) = &record
            && replaces_built_in_article(thread)
        {
            self.replaced_articles.push(thread.id.clone());
        }
        match record {
            Ok(record) => self.ingest.add(record)?,
            Err(diagnostic) => self.diagnostics.report(file, &diagnostic),
        }
        Ok(())
    }
}
