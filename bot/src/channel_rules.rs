//! Looks up what the settings mean for one place: the bot's mode, the cases that it may show, and where it learns.
//!
//! The rules fail closed. A channel that is not listed sees public sources only, and nothing is learned there.

use std::collections::BTreeMap;

use seenit_kb::{
    audience::{Audience, Scope, SourceName},
    options::{AskedOn, Consultation},
    question::{Origin, Place, PlaceKind, Surface, Trigger},
};
use url::Url;

use crate::settings::{ChannelMode, ChannelSettings, DirectSettings, DiscordSettings, PasteHost, SlackSettings};

/// The settings of one platform's channels and direct messages.
pub struct ChannelRules {
    pub surface: Surface,
    pub channels: BTreeMap<String, ChannelSettings>,
    pub direct: DirectSettings,
    pub paste_hosts: Vec<PasteHost>,
    pub privacy_url: Option<Url>,
}

impl ChannelRules {
    pub fn for_discord(settings: &DiscordSettings) -> Self {
        let DiscordSettings { channels, direct, paste_hosts, privacy_url, .. } = settings.clone();
        Self { surface: Surface::Discord, channels, direct, paste_hosts, privacy_url }
    }

    pub fn for_slack(settings: &SlackSettings) -> Self {
        let SlackSettings { channels, direct, paste_hosts, privacy_url, .. } = settings.clone();
        Self { surface: Surface::Slack, channels, direct, paste_hosts, privacy_url }
    }

    /// Returns the settings of the channel that `place` is in, or `None` for a direct message or an unlisted channel.
    pub fn channel(&self, place: &Place) -> Option<&ChannelSettings> {
        if place.kind == PlaceKind::Direct {
            return None;
        }
        self.channels.get(&place.channel)
    }

    pub fn mode(&self, place: &Place) -> ChannelMode {
        self.channel(place).map_or(ChannelMode::Mention, |channel| channel.mode)
    }

    /// Returns the ids of those who can be called to `place`.
    pub fn helpers(&self, place: &Place) -> &[String] {
        self.channel(place).map_or(&[], ChannelSettings::helpers)
    }

    /// Returns the cases that may be shown when the user with the id `asker` asks in `place`.
    pub fn scope(&self, place: &Place, asker: &str) -> Scope {
        if place.kind == PlaceKind::Direct {
            let is_staff = self.direct.staff.iter().any(|id| id == asker);
            let audience = if is_staff { Audience::Staff } else { Audience::Public };
            return Scope { audience, sources: self.direct.sources.clone() };
        }
        match self.channel(place) {
            Some(channel) => self.channel_scope(&place.channel, channel),
            None => Scope::PUBLIC,
        }
    }

    /// Returns what the site's language model must know of a question. Only a message that stands in a channel which is
    /// declared public is public text. A command or a form is seen by nobody but its asker.
    pub fn consultation(&self, origin: &Origin) -> Consultation {
        let is_posted = origin.trigger != Trigger::Interaction && origin.place.kind != PlaceKind::PrivateThread;
        Consultation {
            asked_on: if origin.trigger == Trigger::Overheard { AskedOn::OverheardChat } else { AskedOn::Chat },
            question: match self.channel(&origin.place) {
                Some(channel) if is_posted => channel.audience,
                _ => Audience::Staff,
            },
        }
    }

    /// Returns the cases that a listed channel may see. They include what was learned there, whatever `sources` says.
    pub fn channel_scope(&self, id: &str, channel: &ChannelSettings) -> Scope {
        let mut sources = channel.sources.clone();
        if let Some(sources) = &mut sources {
            sources.extend(self.learning_source(id, channel));
        }
        Scope { audience: channel.audience, sources }
    }

    /// Returns the source that a channel's solved threads go to, such as `slack`, `slack-staff` or `slack-C012-staff`.
    ///
    /// A channel that is limited to named sources gets a source of its own, because it can see all of that source.
    pub fn learning_source(&self, id: &str, channel: &ChannelSettings) -> Option<SourceName> {
        if let Some(configured) = &channel.learn_into {
            return Some(configured.clone());
        }
        let mut words = vec![self.surface.as_str()];
        if channel.sources.is_some() {
            words.push(id);
        }
        if channel.audience == Audience::Staff {
            words.push("staff");
        }
        words.join("-").parse().ok()
    }

    /// Returns the source that solved threads in `place` go to, or `None` if nothing is learned there.
    pub fn learning_source_of(&self, place: &Place) -> Option<SourceName> {
        self.learning_source(&place.channel, self.channel(place)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limited_channel_does_not_see_what_was_learned_in_other_channels() {
        let rules = ChannelRules::for_slack(&serde_json::from_str(r#"{"bot_token": {"env": "TOKEN"}}"#).unwrap());
        let limited: ChannelSettings = serde_json::from_str(r#"{"audience": "staff", "sources": ["vendor"]}"#).unwrap();
        let unlimited: ChannelSettings = serde_json::from_str(r#"{"audience": "staff"}"#).unwrap();
        let scope = rules.channel_scope("A", &limited);
        let sees_cases_from = |id, channel| scope.admits(&rules.learning_source(id, channel).unwrap(), Audience::Staff);
        assert!(sees_cases_from("A", &limited));
        assert!(!sees_cases_from("B", &limited));
        assert!(!sees_cases_from("C", &unlimited));
    }
}
