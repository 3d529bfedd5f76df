//! Answering a question from the site's cases, the starter pack and the pinned notices.

use std::sync::Arc;

use seenit_kb::{
    answer::{Answer, SearchSummary, Verdict},
    base::Base,
    id::CaseId,
    options::{AskOptions, Purpose},
    search,
};
use seenit_logs::{LogReader, Reading};

use crate::{
    curation,
    engine::{Engine, Starter},
    error::Result,
    rules::Rules,
    versioned_base::VersionedBase,
};

impl Engine {
    /// Whether there is anything at all to search. It does not wait for the starter pack to load.
    pub fn can_answer(&self) -> bool {
        self.has_base() || self.starter.is_some()
    }

    /// Answers a question that was read with [`Engine::rules`] or [`Engine::read_text`].
    pub fn ask(&self, reading: &Reading, options: &AskOptions) -> Result<Answer> {
        self.answer(reading, options, Starter::On)
    }

    pub fn ask_without_starter(&self, reading: &Reading, options: &AskOptions) -> Result<Answer> {
        self.answer(reading, options, Starter::Off)
    }

    /// The starter pack as `rules` read it, unless it is left out.
    pub(crate) fn starter_base(&self, starter: Starter, rules: &Arc<Rules>) -> Option<Arc<VersionedBase>> {
        self.starter.as_ref().filter(|_| starter == Starter::On).and_then(|pack| pack.base_for(rules))
    }

    /// The site's own base goes first, so that its cases win a tie.
    pub(crate) fn bases_with<'a>(&'a self, starter: Option<&'a VersionedBase>) -> Vec<&'a Base> {
        self.base().into_iter().chain(starter).map(VersionedBase::base).collect()
    }

    pub(crate) fn answer(&self, reading: &Reading, options: &AskOptions, starter: Starter) -> Result<Answer> {
        if options.purpose == Purpose::Search
            && let Some(case) = self.case(&CaseId::from_input(&reading.text), &options.scope)?
        {
            return Ok(Answer::for_id(case));
        }
        let rules = self.rules()?;
        let starter = self.starter_base(starter, &rules);
        let bases = self.bases_with(starter.as_deref());
        let mut answer = search::ask(&bases, reading, options)?;
        if finds_nothing_as_typed(&answer)
            && let Some(corrected) = search::correct_spelling(&bases, &reading.text, options)?
        {
            answer = with_correction(&bases, rules.reader(), corrected, options)?.unwrap_or(answer);
        }
        answer = self.judged(answer, &bases, reading, options)?;
        for matched in &mut answer.matches {
            self.add_site_details(&mut matched.case);
        }
        // A replay asks about the past, when today's notices did not exist.
        if let Some(base) = self.base()
            && options.before.is_none()
        {
            let notices = curation::notices_for(reading, options.scope.audience, base.store(), rules.reader())?;
            answer.add_notices(notices, options.listing);
        }
        if answer.is_empty() {
            answer.support = self.articles.support();
        }
        Ok(answer)
    }
}

fn finds_nothing_as_typed(answer: &Answer) -> bool {
    answer.verdict != Verdict::Match && answer.search.as_ref().is_some_and(|search| search.cases_with_words == 0)
}

/// Searches for the `corrected` words, and returns the answer if some case holds them all.
fn with_correction(
    bases: &[&Base],
    reader: &LogReader,
    corrected: String,
    options: &AskOptions,
) -> Result<Option<Answer>> {
    let answer = search::ask(bases, &reader.read_text(&corrected), options)?;
    let cases_with_words = answer.search.as_ref().map_or(0, |search| search.cases_with_words);
    if cases_with_words == 0 {
        return Ok(None);
    }
    Ok(Some(Answer { search: Some(SearchSummary { cases_with_words, corrected: Some(corrected) }), ..answer }))
}
