//! `seenit.toml`.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};
use seenit_kb::{input::Input, log::SiteRules};
use serde::Deserialize;

pub const DEFAULT_PATH: &str = "seenit.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub kb: Option<PathBuf>,
    /// Whether the built-in articles answer. They do by default.
    pub starter: Option<bool>,
    pub logs: Option<SiteRules>,
}

impl Config {
    /// A file that was named must exist; the default one need not.
    pub fn load(named: Option<&Path>) -> anyhow::Result<Self> {
        let path = named.unwrap_or(Path::new(DEFAULT_PATH));
        if named.is_none() && !path.exists() {
            return Ok(Self::default());
        }
        let read = || anyhow::Ok(io::read_to_string(Input::open(File::open(path)?)?)?);
        let text = read().with_context(|| format!("cannot read {}", path.display()))?;
        // The parser's own display quotes the line, which may hold a token.
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().unwrap_or_default().start).filter(|&byte| byte == b'\n').count();
            anyhow!("{}:{line}: {}", path.display(), error.message())
        })?;
        let folder = path.parent().unwrap_or(Path::new(""));
        config.kb = config.kb.map(|kb| folder.join(kb));
        Ok(config)
    }
}
