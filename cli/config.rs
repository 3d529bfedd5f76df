//! Reads and validates the configuration file, `seenit.toml`.
//!
//! Each table is defined by the crate that uses it. An unknown key is an error, so that a typing mistake cannot quietly
//! switch something off. Paths in the file are relative to the file.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail};
use seenit_bot::settings::{DiscordSettings, SlackSettings, SourceSettings};
use seenit_engine::ArticleSettings;
use seenit_indexer::{
    formats::{csv, forum_page},
    llm::ModelSettings,
};
use seenit_kb::audience::SourceName;
use seenit_logs::{SiteRules, input::Input};
use seenit_web::WebSettings;
use serde::Deserialize;

/// The commented configuration that `seenit init` writes.
pub const TEMPLATE: &str = include_str!("seenit.template.toml");

const DEFAULT_PATH: &str = "seenit.toml";
const DEFAULT_KEEP_QUESTIONS_DAYS: u16 = 180;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The knowledge base's folder.
    pub kb: Option<PathBuf>,
    /// Whether the built-in articles answer. They do by default.
    pub starter: Option<bool>,
    pub articles: ArticleSettings,
    /// How long the record of a question is kept.
    pub keep_questions_days: Option<u16>,
    /// The site's own rules for reading logs.
    pub logs: Option<SiteRules>,
    /// The site's own language model.
    pub model: Option<ModelSettings>,
    pub discord: Option<DiscordSettings>,
    pub slack: Option<SlackSettings>,
    pub sources: BTreeMap<SourceName, SourceSettings>,
    pub web: WebSettings,
    /// How to read the site's CSV exports.
    pub csv: csv::Rules,
    /// The layouts of the site's saved forum pages.
    pub pages: Vec<forum_page::Layout>,
}

/// Returns the path of the configuration file: the one that the user named, or else the default one.
pub fn path_or_default(named_path: Option<&Path>) -> &Path {
    named_path.unwrap_or(Path::new(DEFAULT_PATH))
}

impl Config {
    /// Reads the configuration. A file that the user named must exist, but the default one need not.
    pub fn load(named_path: Option<&Path>) -> anyhow::Result<Self> {
        let path = path_or_default(named_path);
        if named_path.is_none() && !path.exists() {
            tracing::debug!("there is no {DEFAULT_PATH} in the current folder, so the default configuration is used");
            return Ok(Self::default());
        }
        tracing::debug!(file = ?path, "reading the configuration");
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&text, path)
    }

    /// Parses and validates `text`, which is the content of the file at `path`.
    pub fn parse(text: &str, path: &Path) -> anyhow::Result<Self> {
        // The parser's own display of an error quotes the line, which may hold a token.
        let mut config: Self = toml::from_str(text)
            .map_err(|error| anyhow!("{}:{}: {}", path.display(), line_of(&error, text), error.message()))?;
        config.validate_sources(path)?;
        if let Some(model) = &config.model {
            model.validate().map_err(|advice| anyhow!("{}: in [model], {advice}", path.display()))?;
        }
        config.resolve_paths(path.parent().unwrap_or(Path::new("")));
        Ok(config)
    }

    /// Returns how long `serve` keeps the record of a question.
    pub fn keep_questions_days(&self) -> u16 {
        self.keep_questions_days.unwrap_or(DEFAULT_KEEP_QUESTIONS_DAYS)
    }

    fn validate_sources(&self, path: &Path) -> anyhow::Result<()> {
        for (name, settings) in &self.sources {
            if *name == SourceName::starter() {
                bail!(
                    "{}: the source name {name} is reserved for the built-in articles. Choose another name",
                    path.display()
                );
            }
            if settings.notes.is_some() && !settings.connection.service.is_helpdesk() {
                bail!("{}: the source {name} is not a helpdesk, so it cannot have a `notes` table", path.display());
            }
        }
        Ok(())
    }

    /// Resolves the base's folder and the files that hold secrets against the configuration's `folder`.
    fn resolve_paths(&mut self, folder: &Path) {
        if let Some(kb) = &mut self.kb {
            *kb = folder.join(&kb);
        }
        let mut secrets = Vec::new();
        if let Some(discord) = &mut self.discord {
            secrets.push(&mut discord.token);
        }
        if let Some(slack) = &mut self.slack {
            secrets.push(&mut slack.bot_token);
            secrets.extend(&mut slack.app_token);
            secrets.extend(&mut slack.signing_secret);
        }
        secrets.extend(self.model.iter_mut().flat_map(|model| &mut model.token));
        secrets.extend(self.web.sign_on.iter_mut().map(|sign_on| &mut sign_on.secret));
        for settings in self.web.tokens.values_mut() {
            secrets.push(&mut settings.token);
        }
        for source in self.sources.values_mut() {
            if let Some(notes) = &mut source.notes {
                secrets.extend(&mut notes.webhook_secret);
            }
            source.connection.service.resolve_paths_against(folder);
        }
        for secret in secrets {
            secret.resolve_against(folder);
        }
    }
}

/// Reads a file through [`Input`], which copes with byte order marks and other encodings than UTF-8.
fn read_text(path: &Path) -> anyhow::Result<String> {
    let input = Input::open(File::open(path)?)?;
    Ok(io::read_to_string(input)?)
}

/// Returns the number of the line on which `error` starts, counted from 1.
fn line_of(error: &toml::de::Error, text: &str) -> usize {
    let offset = error.span().unwrap_or_default().start;
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_in_the_template_is_valid_once_it_is_switched_on() {
        let after_introduction = TEMPLATE.lines().skip_while(|line| !line.is_empty());
        let uncommented: Vec<_> = after_introduction.map(|line| line.strip_prefix("# ").unwrap_or(line)).collect();
        let config: Config = toml::from_str(&uncommented.join("\n")).unwrap();
        assert!(config.discord.is_some() && config.slack.is_some() && config.logs.is_some());
        assert!(!config.sources.is_empty());
        config.model.unwrap().validate().unwrap();
    }
}
