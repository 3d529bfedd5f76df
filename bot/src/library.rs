//! Everything that a question is answered from: the site's base, the starter pack and the site's way of reading logs.

use seenit_indexer::{distill::Distiller, ingest, starter};
use seenit_kb::{
    LogReader, Reading,
    answer::Answer,
    audience::Scope,
    base::Base,
    case::Case,
    error::{Error, Result},
    id::CaseId,
    log::{SiteRules, SiteRulesError},
    search::{self, AskOptions},
    store::Setting,
};

pub struct Library {
    /// `None` before anything was indexed.
    pub base: Option<Base>,
    pub distiller: Distiller,
    starter: Option<Base>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Base(#[from] Error),
    #[error(transparent)]
    Rules(#[from] SiteRulesError),
}

impl Library {
    /// A base keeps the last rules that it was given, so that a command run without the configuration reads alike.
    pub fn new(base: Option<Base>, rules: Option<&SiteRules>) -> Result<Self, OpenError> {
        let stored = base.as_ref().map(|base| base.store.setting(Setting::SiteRules)).transpose()?.flatten();
        let kept: SiteRules =
            stored.as_deref().map(serde_json::from_str).transpose().map_err(Error::from)?.unwrap_or_default();
        let reader = LogReader::for_site(rules.unwrap_or(&kept))?;
        if let Some((base, rules)) =
            base.as_ref().zip(rules).filter(|(base, rules)| **rules != kept && base.is_writable())
        {
            base.store.set(Setting::SiteRules, &serde_json::to_string(rules).map_err(Error::from)?)?;
        }
        Ok(Self { base, distiller: Distiller { reader }, starter: None })
    }

    pub fn with_starter(self) -> Result<Self> {
        Ok(Self { starter: Some(starter::load(&self.distiller)?), ..self })
    }

    /// Makes cases again that another version or other rules made. Calls `announce` first, if there are any.
    pub fn refresh(&self, announce: impl FnOnce()) -> Result<()> {
        match &self.base {
            Some(base) if ingest::has_outdated_cases(base, &self.distiller)? && base.is_writable() => {
                announce();
                ingest::redistill(base, &self.distiller)
            }
            _ => Ok(()),
        }
    }

    pub fn ask(&self, reading: &Reading, options: &AskOptions) -> Result<Answer> {
        search::ask(&self.bases().collect::<Vec<_>>(), reading, options)
    }

    pub fn case(&self, id: &CaseId, scope: &Scope) -> Result<Option<Case>> {
        self.bases().find_map(|base| base.store.case(id, scope).transpose()).transpose()
    }

    /// For what writes, which is run only after a base was created.
    pub fn own_base(&self) -> Result<&Base> {
        self.base.as_ref().ok_or_else(|| Error::NoBase(".".into()))
    }

    /// The site's own base first.
    pub fn bases(&self) -> impl Iterator<Item = &Base> {
        self.base.iter().chain(&self.starter)
    }
}
