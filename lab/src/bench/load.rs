//! Many clients on loopback, while `index` runs again and again in another process.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader},
    ops::Range,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};

use super::corpus;

const THREADS: u64 = 20_000;
const THREADS_PER_INDEX: u64 = 2_000;
const MEMORY_SAMPLES: u32 = 8;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value = "target/release/seenit")]
    bin: PathBuf,
    #[arg(long, default_value = "64")]
    clients: u64,
    #[arg(long, default_value = "60")]
    seconds: u64,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    index(arguments, folder.path(), 0..THREADS)?;
    let mut serve = Command::new(&arguments.bin);
    serve.arg("--kb").arg(folder.path()).args(["serve", "--listen", "127.0.0.1:0"]).stdout(Stdio::piped());
    let mut server = serve.spawn()?;
    let line = server.stdout.take().and_then(|output| BufReader::new(output).lines().next());
    let measured = line.context("the server did not start").and_then(|line| {
        let line = line?;
        let url = line.rsplit(' ').next().and_then(|link| link.split_once("/signin")).context("no sign-in link")?.0;
        measure(arguments, folder.path(), url, server.id())
    });
    server.kill()?;
    server.wait()?;
    measured
}

fn measure(arguments: &Arguments, folder: &Path, url: &str, server: u32) -> anyhow::Result<()> {
    let length = Duration::from_secs(arguments.seconds);
    let end = Instant::now() + length;
    let http = reqwest::blocking::Client::new();
    let client = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let ask = || {
            let start = Some(Instant::now()).filter(|now| *now < end)?;
            let response = http.post(format!("{url}/v1/ask")).body(corpus::report(&mut rng, THREADS)).send();
            let status = response.and_then(|response| Ok((response.status(), response.bytes()?).0));
            Some((status.map_or_else(|error| error.to_string(), |status| status.to_string()), start.elapsed()))
        };
        std::iter::from_fn(ask).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let clients: Vec<_> = (0..arguments.clients).map(|seed| scope.spawn(move || client(seed))).collect();
        let indexer = scope.spawn(|| {
            let starts = (THREADS..).step_by(THREADS_PER_INDEX as usize).take_while(|_| Instant::now() < end);
            starts
                .map(|start| index(arguments, folder, start..start + THREADS_PER_INDEX))
                .collect::<Result<Vec<_>, _>>()
        });
        for _ in 0..MEMORY_SAMPLES {
            thread::sleep(length / MEMORY_SAMPLES);
            let status = fs::read_to_string(format!("/proc/{server}/status"))?;
            status.lines().filter(|line| line.starts_with("RssAnon")).for_each(|line| println!("{line}"));
        }
        let mut times = BTreeMap::<_, Vec<_>>::new();
        for (status, time) in clients.into_iter().flat_map(|client| client.join().unwrap_or_default()) {
            times.entry(status).or_default().push(time);
        }
        for (status, mut times) in times {
            times.sort();
            println!(
                "{status}: {} requests, p50 {:.0?}, p99 {:.0?}",
                times.len(),
                times[times.len() / 2],
                times[times.len() * 99 / 100]
            );
        }
        let runs = indexer.join().ok().context("the indexer panicked")??.len();
        println!("{runs} runs of index, each of {THREADS_PER_INDEX} threads");
        Ok(())
    })
}

fn index(arguments: &Arguments, folder: &Path, numbers: Range<u64>) -> anyhow::Result<()> {
    let lines =
        numbers.map(|number| serde_json::to_string(&corpus::thread(number, THREADS))).collect::<Result<Vec<_>, _>>()?;
    let file = folder.join("threads.jsonl");
    fs::write(&file, lines.join("\n"))?;
    let mut index = Command::new(&arguments.bin);
    index.arg("--kb").arg(folder).args(["index", "--source", "forum", "--public"]).arg(file).stdout(Stdio::null());
    ensure!(index.status()?.success(), "index failed");
    Ok(())
}
