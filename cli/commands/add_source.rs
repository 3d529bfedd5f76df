//! `source add`: works out which service is at an address, checks that it can be read, and adds it to the configuration.
//!
//! The new table is appended to the file as text, so the file's comments and layout stay as they are.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path},
};

use anyhow::{Context, anyhow, bail};
use seenit_bot::settings::SourceSettings;
use seenit_indexer::remote::recognise;
use seenit_kb::{
    audience::{Audience, SourceName},
    stop::Stop,
};
use toml::{Table, Value, toml};
use url::Url;

use crate::{
    args::history::AddSourceArgs,
    config::Config,
    render::{self, TerminalText, TextStyle},
    status::CommandStatus,
};

pub fn run(config_path: &Path, args: &AddSourceArgs) -> anyhow::Result<CommandStatus> {
    let file_name = config_path.display();
    let config_text = read_if_present(config_path).with_context(|| format!("cannot read {file_name}"))?;
    let table = source_table(args)?;
    let name = match &args.name {
        Some(name) => name.clone(),
        None => default_name(&table)?,
    };
    if Config::parse(&config_text, config_path)?.sources.contains_key(&name) {
        bail!("{file_name} has a source named {name} already. Choose another name with --name");
    }
    let settings = parse_settings(&table)?;
    let addition = format_table(&name, &table);

    // Nothing is written until it is known that the file will still be valid and that the service can be read.
    Config::parse(&format!("{config_text}{addition}"), config_path)?;
    let connector = settings.connection.open(&Stop::default()).context("nothing was added")?;
    let service = connector.check().context("nothing was added")?;
    let risk = match settings.audience {
        Audience::Staff => None,
        Audience::Public if connector.is_private()? => {
            Some("the project is private, and a public source shows its issues to anybody")
        }
        Audience::Public => settings.connection.service.risk_of_publishing(),
    };
    if let Some(risk) = risk {
        render::warn(risk);
        if !args.yes {
            render::confirm("Publish all of it?")?;
        }
    }
    append(config_path, &addition).with_context(|| format!("cannot write {file_name}"))?;

    let audience = settings.audience;
    let mut out = TerminalText::new();
    out.paragraph(0, TextStyle::Strong, &format!("Found {service}."));
    let next_step = format!("It is now the source {name} ({audience}) in {file_name}. Run `seenit sync` to fetch it.");
    out.paragraph(0, TextStyle::Plain, &next_step);
    out.print()?;
    Ok(CommandStatus::Done)
}

/// Builds the source's table of the configuration from the address and the flags.
fn source_table(args: &AddSourceArgs) -> anyhow::Result<Table> {
    let url = args.url.as_str();
    let mut table = match args.kind.as_deref() {
        Some(kind) => toml! { kind = kind url = url },
        None => recognise::entry(&args.url)?,
    };
    let audience = if args.public { "public" } else { "staff" };
    table.insert("audience".into(), audience.into());
    if let Some(variable) = args.token_env.as_deref() {
        table.insert("token".into(), toml! { env = variable }.into());
    }
    if let Some(file) = &args.token_file {
        // In the configuration, a relative path would be relative to that file and not to the current folder.
        let absolute_path = path::absolute(file)?.to_string_lossy().into_owned();
        table.insert("token".into(), toml! { file = absolute_path }.into());
    }
    for setting in &args.set {
        let (key, text) = setting.split_once('=').context("a value of --set must have the form KEY=VALUE")?;
        // What is not valid TOML is taken as a string, so that a string needs no quotes.
        let value = text.parse().unwrap_or_else(|_| Value::from(text));
        table.insert(key.trim().to_owned(), value);
    }
    if let Some(Value::String(file)) = table.get_mut("ca_file") {
        *file = path::absolute(&file)?.to_string_lossy().into_owned();
    }
    Ok(table)
}

/// Names a source after its repository, channel or mailing list, or else after its host.
fn default_name(table: &Table) -> anyhow::Result<SourceName> {
    let url: Url = string_at(table, "url").parse()?;
    let repository = last_segment(string_at(table, "repository"));
    let name = match string_at(table, "kind") {
        "gitlab" => format!("{}-issues", last_segment(string_at(table, "project"))),
        "github" | "gitea" | "forgejo" => format!("{repository}-issues"),
        "github-discussions" => format!("{repository}-discussions"),
        kind @ ("discord" | "slack") => format!("{kind}-channel-{}", string_at(table, "channel")),
        "pipermail" | "hyperkitty" => {
            // The path may end with the list's address, in which the `@` may be percent-encoded.
            let list = last_segment(url.path());
            list.split(['@', '%']).next().unwrap_or_default().to_owned()
        }
        _ => url.host_str().unwrap_or_default().to_owned(),
    };
    name.parse().ok().context("no name can be made from this address. Give the source a name with --name")
}

fn parse_settings(table: &Table) -> anyhow::Result<SourceSettings> {
    table.clone().try_into().map_err(|error: toml::de::Error| {
        let flags = if error.message().contains("`token`") { "--token-env or --token-file" } else { "--set KEY=VALUE" };
        anyhow!("{}. Give it with {flags}", error.message())
    })
}

fn format_table(name: &SourceName, table: &Table) -> String {
    let quoted_name = Value::from(name.as_str());
    let mut text = format!("\n[sources.{quoted_name}]\n");
    for (key, value) in table {
        text.push_str(&format!("{key} = {value}\n"));
    }
    text
}

/// Returns the string under `key`, or an empty one if there is none.
fn string_at<'a>(table: &'a Table, key: &str) -> &'a str {
    table.get(key).and_then(Value::as_str).unwrap_or_default()
}

fn last_segment(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

fn read_if_present(path: &Path) -> io::Result<String> {
    if path.exists() { fs::read_to_string(path) } else { Ok(String::new()) }
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(text.as_bytes())
}
