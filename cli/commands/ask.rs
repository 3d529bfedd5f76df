//! `ask` and `search`.

use std::{io::BufRead, path::Path};

use anyhow::bail;
use seenit_bot::library::Library;
use seenit_kb::{
    Reading,
    answer::{Answer, Verdict},
    audience::Scope,
    search::{AskOptions, Listing},
};
use serde::{Deserialize, Serialize};

use super::Status;
use crate::{
    args::{Answering, Ask, Search},
    paste,
    render::{self, warn},
    site::{Site, Starter},
};

#[derive(Deserialize)]
struct BatchQuestion {
    #[serde(default)]
    id: serde_json::Value,
    text: String,
}

#[derive(Serialize)]
struct BatchAnswer {
    id: serde_json::Value,
    #[serde(flatten)]
    answer: Answer,
}

pub fn ask(site: &Site, arguments: &Ask) -> anyhow::Result<Status> {
    let library = open(site, &arguments.answering)?;
    match &arguments.batch {
        Some(path) => batch(&library, path, &options(&arguments.answering)),
        None => answer(&library, &paste::read(&library.distiller.reader, &arguments.files)?, &arguments.answering),
    }
}

pub fn search(site: &Site, arguments: &Search) -> anyhow::Result<Status> {
    let words = arguments.words.join(" ");
    if words.trim().is_empty() {
        bail!("there is nothing to search for. Give a few words, as in `seenit search mpirun hangs`");
    }
    let library = open(site, &arguments.answering)?;
    answer(&library, &library.distiller.reader.read_text(&words), &arguments.answering)
}

fn open(site: &Site, answering: &Answering) -> anyhow::Result<Library> {
    let library = site.open(if answering.no_starter { Starter::Off } else { Starter::AsConfigured })?;
    if library.bases().next().is_none() {
        bail!(seenit_kb::error::Error::NoBase(site.folder()?));
    }
    Ok(library)
}

fn options(answering: &Answering) -> AskOptions {
    AskOptions {
        listing: if answering.all { Listing::All } else { Listing::WorthShowing },
        explain: answering.explain,
        ..AskOptions::new(Scope::EVERYTHING, answering.limit.get())
    }
}

fn answer(library: &Library, reading: &Reading, answering: &Answering) -> anyhow::Result<Status> {
    let mut options = options(answering);
    // A page leaves out cases that repeat each other, so it needs more to choose from.
    options.limit = options.limit.saturating_mul(if answering.output.json { 1 } else { 4 });
    let answer = library.ask(reading, &options)?;
    if answering.output.json {
        render::json(&answer)?;
    } else {
        render::answer::page(&answer, answering).print()?;
    }
    Ok(if answer.verdict == Verdict::None { Status::NothingFound } else { Status::Done })
}

fn batch(library: &Library, path: &Path, options: &AskOptions) -> anyhow::Result<Status> {
    let mut status = Status::Done;
    for (line, number) in paste::open(path)?.split(b'\n').zip(1..) {
        let line = line?;
        match serde_json::from_str(&String::from_utf8_lossy(&line)) {
            Ok(BatchQuestion { id, text }) => {
                render::json(&BatchAnswer {
                    id,
                    answer: library.ask(&library.distiller.reader.read_text(&text), options)?,
                })?;
            }
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(cause) => {
                warn(format_args!("{}:{number}: {}", path.display(), cause.to_string().replace("line 1 ", "")));
                status = Status::Failed;
            }
        }
    }
    Ok(status)
}
