//! Fits seenit's models and runs its benchmarks. `docs/measurements.md` has the commands.

mod bench;
mod data;
mod fit;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
enum Command {
    /// Fit the weights that order a log's signatures
    FitLines(fit::lines::Arguments),
    /// Fit the weights that find a thread's confirmation and its fix
    FitThreads(fit::threads::Arguments),
    /// Fit the weights that order cases, and those of the confidence
    FitRanking(fit::ranking::Arguments),
    /// Time `seenit signatures` beside ripgrep, and measure its memory on extreme logs
    BenchLogs(bench::logs::Arguments),
    /// Index and search generated threads beside plain BM25 and SQLite FTS5
    BenchSearch(bench::search::Arguments),
    /// Ask `seenit serve` from many clients at once, while another process indexes
    BenchLoad(bench::load::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::FitLines(arguments) => fit::lines::run(&arguments),
        Command::FitThreads(arguments) => fit::threads::run(&arguments),
        Command::FitRanking(arguments) => fit::ranking::run(&arguments),
        Command::BenchSearch(arguments) => bench::search::run(&arguments),
        Command::BenchLoad(arguments) => bench::load::run(&arguments),
        Command::BenchLogs(arguments) => bench::logs::run(&arguments),
    }
}
