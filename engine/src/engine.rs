//! The [`Engine`] itself: opening it, keeping its base in order, and handing its parts to the other modules.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use seenit_indexer::{distill::Distiller, llm::ModelSettings};
use seenit_kb::{base::Base, error::Error as BaseError, store::Store};
use seenit_logs::{Reading, SiteRules};
use url::Url;

use crate::{
    error::Result,
    ingest,
    liveness::Liveness,
    rules::Rules,
    site_articles::ArticleSettings,
    site_model::SiteModel,
    starter::{PackLoader, StarterPack},
    versioned_base::VersionedBase,
};

/// A site's knowledge base, the starter pack, and the rules by which logs are read.
///
/// It may be shared between threads. Its operations block, so async code runs them on a blocking thread.
pub struct Engine {
    data: SiteData,
    pub(crate) starter: Option<StarterPack>,
    pub(crate) articles: ArticleSettings,
    pub(crate) pages_url: Option<Url>,
    pub(crate) model: Option<SiteModel>,
    /// The bots of this process, for its monitoring.
    pub bots: Liveness,
}

/// The parts of the configuration that concern the engine.
#[derive(Clone, Default)]
pub struct EngineSettings {
    /// The `[logs]` table. Without one, a base keeps the rules that it was last given.
    pub site_rules: Option<SiteRules>,
    pub starter: Starter,
    pub articles: ArticleSettings,
    /// Where the starter pack may be kept between runs. A process that runs for long must not rely on a cache.
    pub cache_folder: Option<PathBuf>,
    /// Where people reach the web pages. A case that has no link of its own links to its page there.
    pub pages_url: Option<Url>,
    /// The `[model]` table. Without one, nothing is sent to a language model.
    pub model: Option<ModelSettings>,
}

/// Whether the built-in articles answer beside the site's own cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Starter {
    On,
    #[default]
    Off,
}

enum SiteData {
    Base(Box<VersionedBase>),
    /// Nothing is indexed yet, so only the starter pack can answer.
    RulesOnly(Arc<Rules>),
}

impl Engine {
    pub fn base_exists(folder: &Path) -> bool {
        Base::exists(folder)
    }

    /// Opens the base in `folder`, and brings it up to date if this process may write to it.
    pub fn open(folder: &Path, settings: EngineSettings) -> Result<Self> {
        match Base::open(folder) {
            Ok(base) => Self::with_base(base, settings),
            Err(BaseError::NeedsUpgrade) => {
                tracing::warn!("{}. Until then, each command works on a temporary copy", BaseError::NeedsUpgrade);
                let copy = VersionedBase::stand_in_for(folder, bring_up_to_date)?;
                Ok(Self::new(SiteData::Base(Box::new(copy)), settings))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub fn open_or_create(folder: &Path, settings: EngineSettings) -> Result<Self> {
        Self::with_base(Base::open_or_create(folder)?, settings)
    }

    /// An engine that can read logs and search the starter pack, and stores nothing.
    pub fn without_base(settings: EngineSettings) -> Result<Self> {
        let rules = Rules::new(settings.site_rules.clone().unwrap_or_default())?;
        Ok(Self::new(SiteData::RulesOnly(Arc::new(rules)), settings))
    }

    /// An empty base in memory whose cases `distiller` makes. It lets the lab try weights without a rebuild.
    pub fn in_memory(distiller: Distiller) -> Result<Self> {
        let base = VersionedBase::unshared(Base::in_memory()?, Arc::new(Rules::experimental(distiller)))?;
        Ok(Self::new(SiteData::Base(Box::new(base)), EngineSettings::default()))
    }

    /// Makes a base from a backup, in a folder that has none.
    pub fn restore(backup: &Path, folder: &Path) -> Result<()> {
        Base::restore(backup, folder)?;
        Ok(())
    }

    /// Writes the base as it is at one moment to a new `file`. Others may go on reading and writing.
    pub fn back_up(&self, file: &Path) -> Result<()> {
        Ok(self.own_base()?.base().back_up(file)?)
    }

    pub fn has_base(&self) -> bool {
        matches!(self.data, SiteData::Base(_))
    }

    /// Fails if the base cannot be read, or if this process must be restarted before it can answer again.
    pub fn check_health(&self) -> Result<()> {
        self.own_base()?.rules()?;
        Ok(())
    }

    /// Reads the whole database, which takes long on a large base, and fails if any of it is damaged.
    pub fn check_for_damage(&self) -> Result<()> {
        Ok(self.store()?.check_for_damage()?)
    }

    /// Finishes the work that a killed process left: cases to be made again, and an erasure's scrubbing.
    ///
    /// Opening does this too. A process that runs for long calls it from time to time.
    pub fn bring_up_to_date(&self) -> Result<()> {
        self.base().map_or(Ok(()), bring_up_to_date)
    }

    /// The rules that questions must be read by. Ask again for each question, because they can change.
    pub fn rules(&self) -> Result<Arc<Rules>> {
        match &self.data {
            SiteData::Base(base) => base.rules(),
            SiteData::RulesOnly(rules) => Ok(Arc::clone(rules)),
        }
    }

    /// Reads a log or a question by the present rules.
    pub fn read_text(&self, text: &str) -> Result<Reading> {
        Ok(self.rules()?.reader().read_text(text))
    }

    /// An empty base in memory with the same rules, in which an article can be tried.
    pub(crate) fn scratch(&self) -> Result<Self> {
        let base = VersionedBase::unshared(Base::in_memory()?, self.rules()?)?;
        Ok(Self::new(SiteData::Base(Box::new(base)), EngineSettings::default()))
    }

    /// The site's own base, if there is one.
    pub(crate) fn base(&self) -> Option<&VersionedBase> {
        match &self.data {
            SiteData::Base(base) => Some(base),
            SiteData::RulesOnly(_) => None,
        }
    }

    /// The site's own base, for an operation that makes no sense without one.
    pub(crate) fn own_base(&self) -> Result<&VersionedBase> {
        Ok(self.base().ok_or_else(|| BaseError::NoBase(".".into()))?)
    }

    pub(crate) fn store(&self) -> Result<&Store> {
        Ok(self.own_base()?.store())
    }

    fn with_base(base: Base, settings: EngineSettings) -> Result<Self> {
        let base = VersionedBase::adopt(base, settings.site_rules.as_ref())?;
        // A full disk or another process's reader must not keep this process from reading.
        if let Err(error) = bring_up_to_date(&base) {
            tracing::warn!("earlier work on the knowledge base is still unfinished: {error}");
        }
        Ok(Self::new(SiteData::Base(Box::new(base)), settings))
    }

    fn new(data: SiteData, settings: EngineSettings) -> Self {
        let rules = match &data {
            SiteData::Base(base) => base.loaded_rules(),
            SiteData::RulesOnly(rules) => Arc::clone(rules),
        };
        let loader = PackLoader { hidden: settings.articles.hide.clone(), cache_folder: settings.cache_folder };
        let starter = match settings.starter {
            Starter::On => Some(StarterPack::start_loading(rules, loader)),
            Starter::Off => None,
        };
        Self {
            data,
            starter,
            articles: settings.articles,
            pages_url: settings.pages_url,
            model: settings.model.map(SiteModel::new),
            bots: Liveness::default(),
        }
    }
}

/// Does what is left to do, unless we may not write, or another process is writing and so does it itself.
fn bring_up_to_date(base: &VersionedBase) -> Result<()> {
    if ingest::has_outdated_cases(base)? && base.try_write_turn().is_some() {
        tracing::info!("bringing the stored cases up to date");
        ingest::redistill(base)?;
    }
    // A scrub is the last step of an erasure, and must not come before the threads have lost the erased posts.
    if base.store().pending_scrub()?.is_some()
        && let Some(turn) = base.try_write_turn()
        && !ingest::has_outdated_cases(base)?
    {
        base.base().scrub(&turn, Duration::ZERO)?;
    }
    Ok(())
}
