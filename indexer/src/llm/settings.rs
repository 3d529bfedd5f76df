//! The `[model]` table of the configuration.

use std::{
    num::{NonZeroU8, NonZeroU16},
    time::Duration,
};

use seenit_kb::{audience::Audience, id::digest, options::AskedOn, secret::SecretSource};
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

/// A prompt must have room for its instructions and a few posts.
const MIN_PROMPT_TOKENS: usize = 2000;
/// These fields of a request are seenit's own.
const RESERVED_FIELDS: [&str; 4] = ["model", "messages", "max_tokens", "response_format"];

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    /// The address under which the server has `chat/completions`.
    pub url: Url,
    pub name: String,
    pub token: Option<SecretSource>,
    /// Whose text the model may see.
    #[serde(default = "public")]
    pub audience: Audience,
    /// A prompt and its reply together are kept within this.
    #[serde(default = "number::<8192>")]
    pub context_tokens: usize,
    #[serde(default = "number::<1024>")]
    pub reply_tokens: usize,
    #[serde(default = "default_calls_at_once")]
    pub calls_at_once: NonZeroU8,
    /// How long the reading of one thread may take.
    #[serde(default = "seconds::<180>")]
    pub timeout_seconds: NonZeroU16,
    /// Reading threads stops for the day when it has taken this many tokens.
    pub tokens_per_day: Option<u64>,
    /// Whether `serve` has threads read in the background.
    #[serde(default = "yes")]
    pub refine: bool,
    /// Whether the model judges answers.
    #[serde(default = "yes")]
    pub judge: bool,
    #[serde(default)]
    pub judge_seconds: JudgeSeconds,
    /// Whether the model must pass its trial before it is used.
    #[serde(default = "yes")]
    pub trial: bool,
    /// Further fields for each request, such as the one that turns a model's thinking off.
    #[serde(default)]
    pub request: Map<String, Value>,
}

/// How long an asker on each surface waits for the model. Zero leaves the model out there.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JudgeSeconds {
    terminal: u8,
    web: u8,
    chat: u8,
    helpdesk: u8,
}

impl ModelSettings {
    /// Returns what is wrong with the table, as a sentence.
    pub fn validate(&self) -> Result<(), String> {
        let has_login = !self.url.username().is_empty() || self.url.password().is_some();
        if !matches!(self.url.scheme(), "http" | "https") || has_login {
            return Err("`url` must start with https:// or http://, and must not hold a user name or a password".into());
        }
        if self.name.trim().is_empty() {
            return Err("`name` must be the name under which the server offers the model".into());
        }
        if self.reply_tokens == 0 || self.prompt_tokens() < MIN_PROMPT_TOKENS {
            return Err(format!(
                "`reply_tokens` must be above 0, and `context_tokens` must be at least {MIN_PROMPT_TOKENS} more than that"
            ));
        }
        match RESERVED_FIELDS.iter().find(|&&field| self.request.contains_key(field)) {
            Some(field) => Err(format!("`request` cannot set `{field}`, which seenit sets itself")),
            None => Ok(()),
        }
    }

    /// Returns how many tokens a prompt may have.
    pub fn prompt_tokens(&self) -> usize {
        self.context_tokens.saturating_sub(self.reply_tokens)
    }

    /// Returns whether the model may see text that is for `audience`.
    pub fn may_see(&self, audience: Audience) -> bool {
        self.audience == Audience::Staff || audience == Audience::Public
    }

    /// Returns how long an answer may wait for the model, or `None` if the model does not judge there.
    pub fn time_to_judge(&self, asked_on: AskedOn) -> Option<Duration> {
        let seconds = match asked_on {
            AskedOn::Terminal => self.judge_seconds.terminal,
            AskedOn::Web => self.judge_seconds.web,
            AskedOn::Chat | AskedOn::OverheardChat => self.judge_seconds.chat,
            AskedOn::Helpdesk => self.judge_seconds.helpdesk,
        };
        if self.judge && seconds > 0 { Some(Duration::from_secs(seconds.into())) } else { None }
    }

    /// Returns a hash of the model's name and of `parts`. The address is left out, so that moving the server costs nothing.
    pub fn hash_with(&self, parts: &[&str]) -> String {
        hex::encode(digest(&[&[self.name.as_str()], parts].concat()))
    }
}

impl Default for JudgeSeconds {
    fn default() -> Self {
        Self { terminal: 15, web: 8, chat: 15, helpdesk: 60 }
    }
}

fn public() -> Audience {
    Audience::Public
}

fn yes() -> bool {
    true
}

fn number<const VALUE: usize>() -> usize {
    VALUE
}

fn seconds<const VALUE: u16>() -> NonZeroU16 {
    NonZeroU16::new(VALUE).unwrap_or(NonZeroU16::MIN)
}

fn default_calls_at_once() -> NonZeroU8 {
    NonZeroU8::new(4).unwrap_or(NonZeroU8::MIN)
}
