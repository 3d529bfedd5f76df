//! Fits seenit's models and runs its benchmarks. This program is for seenit's developers and is not shipped.
//!
//! `lab/README.md` describes the commands and their data, and `docs/measurements.md` has the results.

mod bench;
mod fit;
mod recorded_model;

use clap::Parser;

/// The product uses this allocator too, so the benchmarks that run inside this process measure the same code.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Fits seenit's models and runs its benchmarks. See lab/README.md.
#[derive(Parser)]
enum LabCommand {
    /// Fit all five weight files to a folder of labelled data
    Fit(fit::FitArguments),
    /// Stand in for a language model: record the prompts that seenit sends, and replay the replies
    RecordedModel(recorded_model::RecordedModelArguments),
    /// Fit the model that tells a chat remark from a question
    FitRemarks(fit::remarks::RemarkArguments),
    /// Ask the labelled questions, and print how well the committed weights rank and how true their confidence is
    Score(fit::ScoreArguments),
    /// Time `seenit signatures` beside ripgrep, and measure its memory on extreme logs
    BenchLogs(bench::logs::LogBenchArguments),
    /// Index and search generated threads with seenit, with plain BM25 and with SQLite FTS5
    BenchSearch(bench::search::SearchBenchArguments),
    /// Ask `seenit serve` from many clients at once, while another process indexes
    BenchLoad(bench::load::LoadBenchArguments),
}

fn main() -> anyhow::Result<()> {
    match LabCommand::parse() {
        LabCommand::Fit(arguments) => fit::run(&arguments),
        LabCommand::RecordedModel(arguments) => recorded_model::run(arguments),
        LabCommand::FitRemarks(arguments) => fit::remarks::run(&arguments),
        LabCommand::Score(arguments) => fit::score(&arguments),
        LabCommand::BenchLogs(arguments) => bench::logs::run(&arguments),
        LabCommand::BenchSearch(arguments) => bench::search::run(&arguments),
        LabCommand::BenchLoad(arguments) => bench::load::run(&arguments),
    }
}
