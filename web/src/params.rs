//! The parameters of a question, which the API and the answer page share.

use std::{fmt::Display, num::NonZeroU8, str::FromStr};

use jiff::civil::Date;
use seenit_kb::{
    audience::{Scope, SourceName},
    case::Outcome,
    filter::Filter,
    options::{AskOptions, AskedOn, Consultation, Listing, Purpose},
};
use serde::{Deserialize, Deserializer};
use utoipa::{IntoParams, ToSchema};

use crate::caller::Caller;

/// How many cases an answer lists unless the caller says otherwise.
const DEFAULT_LIMIT: u8 = 3;

/// Which cases to search, and how many to list.
#[derive(Clone, Default, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
#[schema(as = Options)]
#[serde(default)]
pub struct AskParams {
    /// The most cases to list, from 1 to 255. The default is 3.
    #[param(value_type = Option<u8>, minimum = 1)]
    #[schema(value_type = Option<u8>, minimum = 1)]
    pub limit: Option<NonZeroU8>,
    /// List the best cases even when none is good.
    pub all: Option<bool>,
    /// Take the text as the words of a search, as `seenit search` does.
    pub search: Option<bool>,
    /// Add the features by which each case was ranked.
    pub explain: Option<bool>,
    /// Leave out the built-in articles.
    pub no_starter: Option<bool>,
    /// Do not have the site's language model judge the answer.
    pub no_model: Option<bool>,
    /// Search only this source.
    #[serde(deserialize_with = "blank_is_none")]
    pub source: Option<SourceName>,
    /// Search only the cases that have this outcome.
    #[serde(deserialize_with = "blank_is_none")]
    pub outcome: Option<Outcome>,
    /// Search only the cases from this day on. Days are in UTC.
    #[serde(deserialize_with = "blank_is_none")]
    #[param(value_type = Option<String>, format = Date)]
    #[schema(value_type = Option<String>, format = Date)]
    pub since: Option<Date>,
    /// Search only the cases up to and including this day.
    #[serde(deserialize_with = "blank_is_none")]
    #[param(value_type = Option<String>, format = Date)]
    #[schema(value_type = Option<String>, format = Date)]
    pub until: Option<Date>,
}

impl AskParams {
    /// Takes each parameter that is not given here from `fallback`.
    pub fn with_fallback(self, fallback: Self) -> Self {
        Self {
            limit: self.limit.or(fallback.limit),
            all: self.all.or(fallback.all),
            search: self.search.or(fallback.search),
            explain: self.explain.or(fallback.explain),
            no_starter: self.no_starter.or(fallback.no_starter),
            no_model: self.no_model.or(fallback.no_model),
            source: self.source.or(fallback.source),
            outcome: self.outcome.or(fallback.outcome),
            since: self.since.or(fallback.since),
            until: self.until.or(fallback.until),
        }
    }

    /// Returns the caller's scope, narrowed to `source` if that is given. A parameter can never widen it.
    pub fn scope(&self, caller: &Caller) -> Scope {
        match &self.source {
            Some(source) => caller.scope.narrowed_to([source.clone()]),
            None => caller.scope.clone(),
        }
    }

    pub fn filter(&self) -> Filter {
        Filter { outcome: self.outcome, since: self.since, until: self.until }
    }

    /// Translates the parameters into the engine's options.
    pub fn to_options(&self, caller: &Caller) -> AskOptions {
        let limit = self.limit.map_or(DEFAULT_LIMIT, NonZeroU8::get);
        AskOptions {
            filter: self.filter(),
            listing: if self.all == Some(true) { Listing::All } else { Listing::WorthShowing },
            purpose: if self.search == Some(true) { Purpose::Search } else { Purpose::Ask },
            explain: self.explain == Some(true),
            consultation: if self.no_model == Some(true) { None } else { Some(Consultation::private(AskedOn::Web)) },
            ..AskOptions::new(self.scope(caller), limit.into())
        }
    }
}

/// Deserializes an optional field. Blank text counts as absent, because a form also sends the fields that are empty.
pub fn blank_is_none<'de, D, T>(field: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    let Some(text) = Option::<String>::deserialize(field)? else { return Ok(None) };
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    text.parse().map(Some).map_err(serde::de::Error::custom)
}
