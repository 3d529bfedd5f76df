//! Parses the YAML block at the top of an article.
//!
//! The same file may be read by a site generator too, so unknown keys are ignored, and a value may be a string, a
//! number or a list wherever other tools allow that.

use jiff::Timestamp;
use seenit_kb::{case::Outcome, thread::Article};
use seenit_logs::{matching::DeclaredError, text::one_line};
use serde::{Deserialize, de::DeserializeOwned};
use serde_norway::Value;

use crate::{dates, formats::Unreadable};

/// The keys that seenit reads. Those that hold a `Value` are interpreted by the methods.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FrontMatter {
    id: Value,
    title: Value,
    pub url: Option<String>,
    author: Value,
    #[serde(alias = "license")]
    licence: Value,
    created: Value,
    date: Value,
    tags: Value,
    outcome: Option<String>,
    who: Option<String>,
    reproduced: Value,
    any_name: Value,
    errors: Value,
    descriptions: Value,
    error_role: Option<String>,
}

impl FrontMatter {
    /// Parses the YAML between the two lines of dashes. It may be empty.
    pub fn parse(yaml: &str) -> Result<Self, Unreadable> {
        // The line feed stands for the opening dashes, so that the parser's line numbers are the file's.
        match serde_norway::from_str::<Option<Self>>(&format!("\n{yaml}")) {
            Ok(front_matter) => Ok(front_matter.unwrap_or_default()),
            Err(cause) => {
                let line = cause.location().map_or(1, |location| location.line());
                Err(Unreadable::at(line, format!("front matter: {cause}")))
            }
        }
    }

    pub fn id(&self) -> Option<String> {
        single_string(&self.id)
    }

    pub fn title(&self) -> Option<String> {
        single_string(&self.title)
    }

    pub fn licence(&self) -> Option<String> {
        single_string(&self.licence)
    }

    /// Returns the names of all authors, separated by commas.
    pub fn author(&self) -> Option<String> {
        let names = strings(&self.author).join(", ");
        if names.is_empty() { None } else { Some(names) }
    }

    /// Returns the tags, which may be written as a list or separated by commas.
    pub fn tags(&self) -> Vec<String> {
        strings(&self.tags).iter().flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned()).collect()
    }

    pub fn created(&self) -> Result<Option<Timestamp>, Unreadable> {
        let Some(text) = single_string(&self.created).or_else(|| single_string(&self.date)) else { return Ok(None) };
        match dates::parse(&text) {
            Some(timestamp) => Ok(Some(timestamp)),
            None => Err(Unreadable::at(1, format!("`{text}` is not a date like 2024-03-01"))),
        }
    }

    /// Returns the properties that only an article has.
    pub fn article(&self) -> Result<Article, Unreadable> {
        let reproduced = parse_flag("reproduced", &self.reproduced)?;
        let any_name = parse_flag("any_name", &self.any_name)?.unwrap_or(false);
        // A fix that its author says was never reproduced is only a suggestion.
        let default_outcome = if reproduced == Some(false) { Outcome::Suggested } else { Outcome::Accepted };
        let outcome = parse_enum("outcome", self.outcome.as_deref())?.unwrap_or(default_outcome);
        let who = parse_enum("who", self.who.as_deref())?;
        let errors = parse_errors(&self.errors)?;
        let descriptions = strings(&self.descriptions).iter().map(|text| one_line(text)).collect();
        let error_role = parse_enum("error_role", self.error_role.as_deref())?.unwrap_or_default();
        Ok(Article {
            outcome,
            who,
            reproduced,
            any_name,
            errors,
            descriptions,
            error_role,
            leads_to: None,
            guide: None,
        })
    }
}

/// Parses the messages under `errors`, which may be one or a list.
fn parse_errors(value: &Value) -> Result<Vec<String>, Unreadable> {
    let entries = match value {
        Value::Null => &[],
        Value::Sequence(entries) => entries.as_slice(),
        entry => std::slice::from_ref(entry),
    };
    let mut messages = Vec::new();
    for entry in entries {
        // YAML reads `error: no space` as a key with a value, and from that the message cannot be restored exactly.
        let Some(message) = entry.as_str() else {
            return Err(Unreadable::at(1, "put each message under `errors` in quotes, as in - 'error: cannot open *'"));
        };
        if !DeclaredError::new(message).is_distinctive() {
            return Err(Unreadable::at(
                1,
                format!("`{message}` under `errors` has only words that many unrelated errors have"),
            ));
        }
        messages.push(one_line(message));
    }
    Ok(messages)
}

/// Parses a boolean, which may also be written as a string or as `yes` or `no`. `key` is for the error message.
fn parse_flag(key: &str, value: &Value) -> Result<Option<bool>, Unreadable> {
    let word = value.as_str().map(str::to_lowercase);
    match (value, word.as_deref()) {
        (Value::Null, _) => Ok(None),
        (Value::Bool(flag), _) => Ok(Some(*flag)),
        (_, Some("yes" | "true")) => Ok(Some(true)),
        (_, Some("no" | "false")) => Ok(Some(false)),
        _ => Err(Unreadable::at(1, format!("`{key}` in the front matter must be true or false"))),
    }
}

/// Parses the name of an enum's variant in any letter case. `key` is for the error message.
fn parse_enum<T: DeserializeOwned>(key: &str, word: Option<&str>) -> Result<Option<T>, Unreadable> {
    let Some(word) = word else { return Ok(None) };
    match T::deserialize(Value::String(word.to_lowercase())) {
        Ok(variant) => Ok(Some(variant)),
        Err(cause) => Err(Unreadable::at(1, format!("{key}: {cause}"))),
    }
}

/// Returns a value as one string. Of a list, it returns the last element.
fn single_string(value: &Value) -> Option<String> {
    strings(value).pop()
}

/// Returns the strings and numbers in a value that may be a single one or a list.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::Sequence(values) => values.iter().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
