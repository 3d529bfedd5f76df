//! `seenit doctor`: checks a configuration against the platforms, the synced services and the knowledge base.
//!
//! A wrong token or a channel that sees no source would otherwise show only as a bot that never answers.

use std::{collections::BTreeMap, io};

use seenit_indexer::screenshot;
use seenit_kb::{
    audience::{Audience, Scope, SourceName},
    source::Source,
    stop::Stop,
};

use crate::{
    channel_rules::ChannelRules,
    discord,
    health::Finding,
    paste,
    settings::{DiscordSettings, NoteMode, SlackSettings, SourceSettings},
    slack,
};

/// The parts of the configuration that are checked.
pub struct Bots<'a> {
    pub discord: Option<&'a DiscordSettings>,
    pub slack: Option<&'a SlackSettings>,
    pub sources: &'a BTreeMap<SourceName, SourceSettings>,
}

/// Runs every check. `sources` are the sources that the knowledge base holds.
pub fn examine(bots: &Bots<'_>, sources: &[Source]) -> io::Result<Vec<Finding>> {
    let mut findings = Vec::new();
    tokio::runtime::Runtime::new()?.block_on(check_chat_bots(bots, sources, &mut findings));
    for (name, settings) in bots.sources {
        check_service(name, settings, &mut findings);
    }
    if !findings.is_empty() {
        findings.push(check_screenshots());
    }
    Ok(findings)
}

async fn check_chat_bots(bots: &Bots<'_>, sources: &[Source], findings: &mut Vec<Finding>) {
    if let Some(settings) = bots.discord {
        if let Err(fatal) = discord::check_setup(settings, findings).await {
            findings.push(Finding::problem(format!("discord: {fatal}")));
        }
        check_rules(&ChannelRules::for_discord(settings), sources, findings);
    }
    if let Some(settings) = bots.slack {
        if let Err(fatal) = slack::check_setup(settings, findings).await {
            findings.push(Finding::problem(format!("slack: {fatal}")));
        }
        check_rules(&ChannelRules::for_slack(settings), sources, findings);
    }
}

fn check_rules(rules: &ChannelRules, sources: &[Source], findings: &mut Vec<Finding>) {
    check_visible_sources(rules, sources, findings);
    let is_listed = |host| rules.paste_hosts.iter().any(|listed| listed.0.host_str() == Some(host));
    for listed in &rules.paste_hosts {
        if let Some(raw_host) = paste::raw_host_of(&listed.0).filter(|raw_host| !is_listed(raw_host)) {
            let host = listed.0.host_str().unwrap_or_default();
            findings.push(Finding::warning(format!(
                "{}: the pastes on {host} come from {raw_host}. Add that to `paste_hosts`",
                rules.surface
            )));
        }
    }
}

fn check_screenshots() -> Finding {
    if screenshot::is_installed() {
        return Finding::ok("tesseract is installed, so screenshots are read");
    }
    Finding::warning("tesseract is not installed, so screenshots are not read. On Debian, its package is tesseract-ocr")
}

/// Checks that a synced service can be reached and, for a helpdesk, that its webhook secret can be read.
fn check_service(name: &SourceName, settings: &SourceSettings, findings: &mut Vec<Finding>) {
    match settings.connection.open(&Stop::default()).and_then(|remote| remote.check()) {
        Ok(summary) => findings.push(Finding::ok(format!("{name}: {summary}"))),
        Err(error) => findings.push(Finding::problem(format!("{name}: {error}"))),
    }
    let Some(notes) = settings.watched() else { return };
    if let Some(secret) = &notes.webhook_secret
        && let Err(advice) = secret.read()
    {
        findings.push(Finding::problem(format!("{name}: {advice}")));
    }
    if notes.mode == NoteMode::Shadow {
        findings.push(Finding::ok(format!("{name}: notes are in shadow mode; `seenit log` shows what they would say")));
    }
}

/// Checks that each listed channel, and a direct message, names only sources that exist and can see at least one.
fn check_visible_sources(rules: &ChannelRules, sources: &[Source], findings: &mut Vec<Finding>) {
    for (id, channel) in &rules.channels {
        let label = format!("{}: channel {id}", rules.surface);
        findings.extend(unknown_source_warnings(&label, channel.sources.as_deref(), sources));
        findings.extend(empty_scope_warning(&label, &rules.channel_scope(id, channel), sources));
    }
    let label = format!("{}: a direct message", rules.surface);
    let scope = Scope { audience: Audience::Public, sources: rules.direct.sources.clone() };
    findings.extend(unknown_source_warnings(&label, rules.direct.sources.as_deref(), sources));
    findings.extend(empty_scope_warning(&label, &scope, sources));
}

fn unknown_source_warnings(label: &str, named: Option<&[SourceName]>, sources: &[Source]) -> Vec<Finding> {
    let mut warnings = Vec::new();
    for name in named.unwrap_or_default() {
        let exists = *name == SourceName::starter() || sources.iter().any(|source| source.name == *name);
        if !exists {
            warnings.push(Finding::warning(format!("{label} names the source {name}, which does not exist")));
        }
    }
    warnings
}

fn empty_scope_warning(label: &str, scope: &Scope, sources: &[Source]) -> Option<Finding> {
    if sources.iter().any(|source| scope.admits(&source.name, source.audience)) {
        return None;
    }
    let remedy = if sources.is_empty() {
        "Add some with `seenit index` or `seenit source add`"
    } else {
        "Make one public with `seenit source audience NAME public`"
    };
    Some(Finding::warning(format!("{label} can see none of your sources. {remedy}")))
}
