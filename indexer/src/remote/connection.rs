//! The part of a source's entry in `seenit.toml` that says which service it is and how to reach it.
//!
//! ```toml
//! [sources.tickets]
//! kind = "rt"
//! url = "https://rt.example.org"
//! token = { env = "RT_TOKEN" }
//! ```
//!
//! This is where every connector is registered.

use std::{num::NonZeroU16, path::Path, time::Duration};

use seenit_kb::{secret::SecretSource, stop::Stop};
use serde::Deserialize;
use url::Url;

use super::{
    Remote, RemoteError, Result,
    forums::{discord, discourse, feed, gitea, github, guide, hyperkitty, imap, pipermail, slack},
    helpdesk::{
        Helpdesk, gitlab, jira, rt, servicenow,
        webhook::{Delivery, WebhookError},
        zammad, zendesk,
    },
    http::Http,
};

const DEFAULT_TIMEOUT_SECONDS: u16 = 60;

/// Everything that is needed to open a connector.
#[derive(Clone, Deserialize)]
pub struct Connection {
    pub url: Url,
    timeout_seconds: Option<NonZeroU16>,
    /// This takes all remaining keys of the entry, and refuses those that it does not know.
    #[serde(flatten)]
    pub service: Service,
}

/// The entry's `kind`, with the keys that belong to that kind.
#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Service {
    Rt(rt::RtSettings),
    Zammad(zammad::ZammadSettings),
    Zendesk(zendesk::ZendeskSettings),
    Jira(jira::JiraSettings),
    Gitlab(gitlab::GitlabSettings),
    Servicenow(servicenow::ServicenowSettings),
    Discourse(discourse::DiscourseSettings),
    #[serde(alias = "forgejo")]
    Gitea(gitea::GiteaSettings),
    Imap(imap::ImapSettings),
    Docs(guide::GuideSettings),
    Github(github::GithubSettings),
    GithubDiscussions(github::GithubSettings),
    Pipermail {},
    Hyperkitty(hyperkitty::HyperkittySettings),
    Feed {},
    Discord(discord::DiscordForumSettings),
    Slack(slack::SlackChannelSettings),
}

impl Connection {
    /// Returns how long one request may take.
    pub fn timeout(&self) -> Duration {
        let seconds = self.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, NonZeroU16::get);
        Duration::from_secs(seconds.into())
    }

    /// Builds the connector, without sending a request. Its HTTP client blocks, so do not call this on an async thread.
    pub fn open(&self, stop: &Stop) -> Result<Box<dyn Remote>> {
        Ok(match &self.service {
            Service::Discourse(settings) => Box::new(settings.open(self.http(stop)?)?),
            Service::Github(settings) => Box::new(settings.open_issues(self.http(stop)?)?),
            Service::GithubDiscussions(settings) => Box::new(settings.open_discussions(self.http(stop)?)?),
            Service::Pipermail {} => Box::new(pipermail::Pipermail::new(self.http(stop)?)),
            Service::Hyperkitty(settings) => Box::new(settings.open(self.http(stop)?)),
            Service::Feed {} => Box::new(feed::LiveFeed::new(self.http(stop)?)),
            Service::Discord(settings) => Box::new(settings.open(self.http(stop)?)?),
            Service::Slack(settings) => Box::new(settings.open(self.http(stop)?)?),
            Service::Gitea(settings) => Box::new(settings.open(self.http(stop)?)?),
            Service::Imap(settings) => Box::new(settings.open(&self.url, self.timeout(), stop)?),
            Service::Docs(settings) => Box::new(settings.open(&self.http(stop)?)),
            Service::Rt(_)
            | Service::Zammad(_)
            | Service::Zendesk(_)
            | Service::Jira(_)
            | Service::Gitlab(_)
            | Service::Servicenow(_) => self.open_helpdesk(stop)?,
        })
    }

    /// Builds a connector that can also post notes. This fails if the service is not a helpdesk.
    pub fn open_helpdesk(&self, stop: &Stop) -> Result<Box<dyn Helpdesk>> {
        let http = || self.http(stop);
        Ok(match &self.service {
            Service::Rt(settings) => Box::new(settings.open(http()?)?),
            Service::Zammad(settings) => Box::new(settings.open(http()?)?),
            Service::Zendesk(settings) => Box::new(settings.open(http()?)?),
            Service::Jira(settings) => Box::new(settings.open(http()?)?),
            Service::Gitlab(settings) => Box::new(settings.open(http()?)?),
            Service::Servicenow(settings) => Box::new(settings.open(http()?)?),
            _ => {
                return Err(RemoteError::settings(
                    "this source is not a helpdesk. Only the kinds rt, zammad, zendesk, jira, gitlab and servicenow can post notes",
                ));
            }
        })
    }

    fn http(&self, stop: &Stop) -> Result<Http> {
        Http::new(self.url.clone(), self.timeout(), stop.clone())
    }
}

impl Service {
    pub fn is_helpdesk(&self) -> bool {
        matches!(
            self,
            Self::Rt(_) | Self::Zammad(_) | Self::Zendesk(_) | Self::Jira(_) | Self::Gitlab(_) | Self::Servicenow(_)
        )
    }

    /// Returns what the service would show in public that its writers may have meant for staff alone.
    pub fn risk_of_publishing(&self) -> Option<&'static str> {
        match self {
            Self::Imap(settings) if !settings.is_one_list() => Some(
                "a public mailbox shows every mail in it to anybody, also those that staff wrote to each other. \
                 To publish only a mailing list, name it with --set list=ADDRESS",
            ),
            // Its service desk's tickets are confidential, and stay with staff.
            Self::Gitlab(_) => None,
            _ if self.is_helpdesk() => Some(
                "a public helpdesk shows every customer's tickets to anybody, with their names and all that they wrote. \
                 Only internal notes are left out",
            ),
            _ => None,
        }
    }

    /// Authenticates a call of this helpdesk's webhook, and returns the id of the ticket that it is about. This does no
    /// I/O, so it may be called on an async thread. A service that is not a helpdesk accepts no call.
    pub fn read_webhook(&self, delivery: &Delivery<'_>, secret: &str) -> Result<String, WebhookError> {
        match self {
            Self::Rt(_) => rt::read_webhook(delivery, secret),
            Self::Zammad(_) => zammad::read_webhook(delivery, secret),
            Self::Zendesk(_) => zendesk::read_webhook(delivery, secret),
            Self::Jira(_) => jira::read_webhook(delivery, secret),
            Self::Gitlab(_) => gitlab::read_webhook(delivery, secret),
            Self::Servicenow(_) => servicenow::read_webhook(delivery, secret),
            _ => Err(WebhookError::Unauthenticated),
        }
    }

    /// Makes the entry's relative paths start from `folder`.
    pub fn resolve_paths_against(&mut self, folder: &Path) {
        if let Some(token) = self.token_mut() {
            token.resolve_against(folder);
        }
        if let Self::Imap(imap::ImapSettings { ca_file: Some(file), .. }) = self {
            *file = folder.join(&file);
        }
    }

    /// Returns the setting that says where the token is kept, if the entry has one.
    fn token_mut(&mut self) -> Option<&mut SecretSource> {
        match self {
            Self::Rt(settings) => Some(&mut settings.token),
            Self::Zammad(settings) => Some(&mut settings.token),
            Self::Zendesk(settings) => Some(&mut settings.token),
            Self::Jira(settings) => settings.token.as_mut(),
            Self::Discourse(settings) => settings.token.as_mut(),
            Self::Github(settings) | Self::GithubDiscussions(settings) => settings.token.as_mut(),
            Self::Discord(settings) => Some(&mut settings.token),
            Self::Slack(settings) => Some(&mut settings.token),
            Self::Gitlab(settings) => Some(&mut settings.token),
            Self::Servicenow(settings) => Some(&mut settings.token),
            Self::Gitea(settings) => settings.token.as_mut(),
            Self::Imap(settings) => Some(&mut settings.token),
            Self::Pipermail {} | Self::Hyperkitty(_) | Self::Feed {} | Self::Docs(_) => None,
        }
    }
}
