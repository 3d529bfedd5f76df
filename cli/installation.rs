//! Finds the configuration and the knowledge base that a command works on, and opens the engine on them.
//!
//! The base's folder comes from `--kb` or `SEENIT_KB`, else from the configuration, else from the platform's defaults.

use std::path::PathBuf;

use anyhow::{Context, bail};
use directories::ProjectDirs;
use seenit_engine::{Engine, EngineSettings, Starter};
use seenit_kb::filesystem::network_file_system;

use crate::{args::GlobalArgs, config::Config, render::warn};

/// A site's configuration, and the place of its knowledge base.
pub struct Installation {
    pub config: Config,
    /// The folder that the user chose, if they chose one.
    named_folder: Option<PathBuf>,
}

impl Installation {
    /// Reads the configuration. The knowledge base is not opened yet.
    pub fn load(global: &GlobalArgs) -> anyhow::Result<Self> {
        let config = Config::load(global.config.as_deref())?;
        // A warning is enough, because the file may be shared with a later version that has this article.
        for id in config.articles.unknown_ids() {
            warn(format_args!(
                "`{id}` under `hide` in [articles] is not the id of a built-in article. `seenit show` prints an article's id"
            ));
        }
        let named_folder = global.kb.clone().or_else(|| config.kb.clone());
        Ok(Self { config, named_folder })
    }

    /// Returns the knowledge base's folder, which need not exist.
    pub fn base_folder(&self) -> anyhow::Result<PathBuf> {
        if let Some(folder) = &self.named_folder {
            return Ok(folder.clone());
        }
        let folders = platform_folders()
            .context("there is no home folder to keep the knowledge base in. Name a folder with --kb")?;
        Ok(folders.data_dir().to_owned())
    }

    /// Returns an engine that only reads logs, by the configuration's rules.
    pub fn open_without_base(&self) -> anyhow::Result<Engine> {
        Ok(Engine::without_base(self.engine_settings(Starter::Off))?)
    }

    /// Opens the base for a command that also works before anything is indexed.
    ///
    /// A folder that the user named must exist all the same, because its name may be mistyped.
    pub fn open_if_present(&self, starter: Starter) -> anyhow::Result<Engine> {
        let folder = self.base_folder()?;
        let is_named_but_missing = self.named_folder.is_some() && !folder.is_dir();
        if Engine::base_exists(&folder) || is_named_but_missing {
            return self.open_existing(starter);
        }
        tracing::debug!(?folder, "there is no knowledge base yet");
        Ok(Engine::without_base(self.engine_settings(starter))?)
    }

    /// Opens the base for a command that makes no sense without one.
    pub fn open_existing(&self, starter: Starter) -> anyhow::Result<Engine> {
        let folder = self.base_folder()?;
        tracing::debug!(?folder, "opening the knowledge base");
        let engine = Engine::open(&folder, self.engine_settings(starter))?;
        self.expire_questions(&engine)?;
        Ok(engine)
    }

    /// Opens the base for a command that adds to it, and creates it if there is none.
    pub fn open_or_create(&self, starter: Starter) -> anyhow::Result<Engine> {
        let folder = self.base_folder()?;
        if folder.is_file() {
            bail!("{} is a file, but a knowledge base needs a folder. Name one with --kb", folder.display());
        }
        if let Some(file_system) = network_file_system(&folder) {
            warn(format_args!(
                "{} is on {file_system}, where using a knowledge base from two hosts at once can damage it. \
                 Keep it on a local disk, or use it from this host only",
                folder.display()
            ));
        }
        tracing::debug!(?folder, "opening the knowledge base, or creating it");
        // `serve` opens its base here, and may outlive any file in a cache.
        let engine =
            Engine::open_or_create(&folder, EngineSettings { cache_folder: None, ..self.engine_settings(starter) })?;
        self.expire_questions(&engine)?;
        Ok(engine)
    }

    fn engine_settings(&self, starter: Starter) -> EngineSettings {
        let starter = if self.config.starter == Some(false) { Starter::Off } else { starter };
        EngineSettings {
            site_rules: self.config.logs.clone(),
            starter,
            articles: self.config.articles.clone(),
            cache_folder: platform_folders().map(|folders| folders.cache_dir().to_owned()),
            pages_url: self.config.web.url.clone(),
            model: self.config.model.clone(),
        }
    }

    fn expire_questions(&self, engine: &Engine) -> anyhow::Result<()> {
        // The default does not apply here: a command that runs without the configuration cannot know how long this
        // site keeps its questions.
        if let Some(days) = self.config.keep_questions_days {
            engine.expire_questions(days)?;
        }
        Ok(())
    }
}

fn platform_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "seenit")
}
