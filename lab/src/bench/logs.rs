//! `seenit signatures` beside ripgrep, and on extreme logs. Needs `rg` and GNU `time`.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, ensure};

use super::median_time;

const FIRST: &str = "fatal: checkpoint directory is not writable\n";
const LAST: &str = "\nKeyError: 'restart_interval'\n";

#[derive(clap::Args)]
pub struct Arguments {
    /// About 100 MB of real logs, in one file
    log: PathBuf,
    #[arg(long, default_value = "target/release/seenit")]
    bin: PathBuf,
}

type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub fn run(Arguments { log, bin }: &Arguments) -> anyhow::Result<()> {
    let ours = median_time(Command::new(bin).arg("signatures").arg(log), 11)?;
    let peer = median_time(Command::new("rg").args(["-a", "-c", "-i", "error|fail|fatal|exception"]).arg(log), 11)?;
    let real = fs::read(log)?;
    println!(
        "{} MB: seenit {ours:.0?}, ripgrep {peer:.0?}, ratio {:.1}",
        real.len() / 1_000_000,
        ours.div_duration_f32(peer)
    );

    let repeated = |times| move |out: &mut dyn Write, real: &[u8]| (0..times).try_for_each(|_| out.write_all(real));
    let word = |number: u32| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let extremes: [(&str, Writer<'_>); 5] = [
        ("the logs once", &|out| repeated(1)(out, &real)),
        ("the logs ten times", &|out| repeated(10)(out, &real)),
        ("one line of 100 MB", &|out| repeated(4_000_000)(out, b"retrying after error 17; ")),
        ("a million distinct errors", &|out| {
            (0..1_000_000).try_for_each(|n| writeln!(out, "error: cannot place cell_{}", word(n)))
        }),
        ("ten million distinct errors", &|out| {
            (0..10_000_000).try_for_each(|n| writeln!(out, "error: cannot place cell_{}", word(n)))
        }),
    ];
    for (name, write) in extremes {
        let file = tempfile::NamedTempFile::new()?;
        let mut out = BufWriter::new(file.as_file());
        out.write_all(FIRST.as_bytes()).and(write(&mut out)).and(out.write_all(LAST.as_bytes())).and(out.flush())?;
        println!("{name}: {}", measure(bin, file.path())?);
    }
    Ok(())
}

fn measure(bin: &Path, log: &Path) -> anyhow::Result<String> {
    let mut timed = Command::new("time");
    let output = timed
        .args(["-f", "%e s, %M KiB"])
        .arg(bin)
        .args(["signatures", "--limit", "50"])
        .arg(log)
        .output()
        .context("cannot run time")?;
    ensure!(output.status.success(), "seenit failed: {}", String::from_utf8_lossy(&output.stderr));
    let lists = |line: &str| String::from_utf8_lossy(&output.stdout).contains(line.trim());
    let usage = String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().to_owned();
    Ok(format!("{usage}, first line listed: {}, last: {}", lists(FIRST), lists(LAST)))
}
