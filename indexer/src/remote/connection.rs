//! A live source's part of `seenit.toml`.

use std::{num::NonZeroU16, time::Duration};

use serde::Deserialize;
use url::Url;

use super::{
    Remote, Result, SecretSource, Stop,
    helpdesk::{Helpdesk, jira, rt, zammad, zendesk},
    http::Http,
};

#[derive(Clone, Deserialize)]
pub struct Connection {
    pub url: Url,
    timeout_seconds: Option<NonZeroU16>,
    /// Takes the keys that are left, and refuses those that it does not know.
    #[serde(flatten)]
    pub service: Service,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Service {
    Rt(rt::Settings),
    Zammad(zammad::Settings),
    Zendesk(zendesk::Settings),
    Jira(jira::Settings),
}

impl Connection {
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(60, NonZeroU16::get).into())
    }

    /// Calls nothing yet. Not for an async thread.
    pub fn open(&self, stop: &Stop) -> Result<Box<dyn Remote>> {
        Ok(self.open_helpdesk(stop)?)
    }

    pub fn open_helpdesk(&self, stop: &Stop) -> Result<Box<dyn Helpdesk>> {
        let http = Http::new(self.url.clone(), self.timeout(), stop.clone())?;
        Ok(match &self.service {
            Service::Rt(settings) => Box::new(settings.open(http)?),
            Service::Zammad(settings) => Box::new(settings.open(http)?),
            Service::Zendesk(settings) => Box::new(settings.open(http)?),
            Service::Jira(settings) => Box::new(settings.open(http)?),
        })
    }
}

impl Service {
    pub fn is_helpdesk(&self) -> bool {
        matches!(self, Self::Rt(_) | Self::Zammad(_) | Self::Zendesk(_) | Self::Jira(_))
    }

    pub fn token_mut(&mut self) -> Option<&mut SecretSource> {
        match self {
            Self::Rt(settings) => Some(&mut settings.token),
            Self::Zammad(settings) => Some(&mut settings.token),
            Self::Zendesk(settings) => Some(&mut settings.token),
            Self::Jira(settings) => settings.token.as_mut(),
        }
    }
}
