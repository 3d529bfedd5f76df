//! Fits seenit's models and runs its benchmarks. `docs/measurements.md` has the commands.

mod bench;
mod data;
mod fit;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Fit the weights that order a log's signatures
    FitLines(fit::lines::Arguments),
    /// Fit the weights that find a thread's confirmation and its fix
    FitThreads(fit::threads::Arguments),
    /// Time `seenit signatures` beside ripgrep, and measure its memory on extreme logs
    BenchLogs(bench::logs::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::FitLines(arguments) => fit::lines::run(&arguments),
        Command::FitThreads(arguments) => fit::threads::run(&arguments),
        Command::BenchLogs(arguments) => bench::logs::run(&arguments),
    }
}
