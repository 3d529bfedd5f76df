//! Has the model rate the closest cases where an answer's confidence is in doubt.
//!
//! The answer is first made without the model. Whatever then goes wrong, and whenever the time is up, that answer stands.

use std::{ops::Range, time::Instant};

use seenit_indexer::llm::{ModelError, Patience, Unusable, judging, rephrasing, trial::Task};
use seenit_kb::{
    answer::{Answer, MATCH_CONFIDENCE, Match},
    base::Base,
    case::Case,
    options::{AskOptions, AskedOn, Consultation, Listing, Purpose},
    search,
};
use seenit_logs::Reading;

use crate::{
    engine::Engine,
    error::{Error, Result},
    site_model::SiteModel,
};

/// The model is asked if the best case has a confidence in this range. Above it, the ranking is right as often as the
/// model, and below it there is nothing to find.
const IN_DOUBT: Range<f32> = 0.02..0.9;
/// A message that was only overheard is mostly mere talk, unless it has an error or fits a case this well.
const MIN_OVERHEARD_CONFIDENCE: f32 = 0.15;
/// The model rates this many of the cases that the question finds.
const SHORTLIST_LENGTH: usize = 7;
/// It also rates this many for each search that it has proposed.
const CASES_PER_SEARCH: usize = 2;
/// Stands for the reasons of a case that the model's words found. The real ones would show those words.
const FOUND_BY_OTHER_WORDS: &str = "found by other words for your question";

/// Why the answer stays as it is.
#[derive(Debug, thiserror::Error)]
enum NotJudged {
    #[error("it is too weak: it {0}. `seenit doctor` tries it again")]
    TooWeak(String),
    #[error(transparent)]
    NoReply(#[from] ModelError),
    #[error(transparent)]
    Unusable(#[from] Unusable),
    #[error(transparent)]
    Engine(#[from] Error),
}

/// One question on its way to the model.
struct Hearing<'a> {
    engine: &'a Engine,
    model: &'a SiteModel,
    bases: &'a [&'a Base],
    reading: &'a Reading,
    options: &'a AskOptions,
    consultation: Consultation,
    patience: Patience,
}

impl Engine {
    /// Returns how many askers may be waiting for the model at once. A server needs as many more workers.
    pub fn max_waiting_for_model(&self) -> usize {
        let judge = self.model.as_ref().map(SiteModel::settings).filter(|settings| settings.judge);
        judge.map_or(0, |settings| settings.calls_at_once.get().into())
    }

    /// Returns `answer` as the model's ratings change it, or as it is.
    pub(crate) fn judged(
        &self,
        answer: Answer,
        bases: &[&Base],
        reading: &Reading,
        options: &AskOptions,
    ) -> Result<Answer> {
        let (Some(model), Some(consultation)) = (&self.model, options.consultation) else { return Ok(answer) };
        let Some(time) = model.settings().time_to_judge(consultation.asked_on) else { return Ok(answer) };
        if !model.settings().may_see(consultation.question) || !model.settings().may_see(options.scope.audience) {
            tracing::debug!("the model is not asked, because it may see only public text");
            return Ok(answer);
        }
        if is_plain_search(&answer, reading, options) || reading.text.trim().is_empty() || model.is_resting() {
            return Ok(answer);
        }
        let patience = Patience::Until(Instant::now() + time);
        let answer =
            match (Hearing { engine: self, model, bases, reading, options, consultation, patience }).rated_cases() {
                Ok(Some(cases)) => search::with_ratings(answer, cases, reading, options),
                Ok(None) => return Ok(answer),
                Err(cause) => {
                    tracing::warn!("the language model has not judged an answer, because {cause}");
                    answer
                }
            };
        if self.are_unchanged(&answer.matches, options)? {
            Ok(answer)
        } else {
            Ok(search::ask(bases, reading, options)?)
        }
    }

    /// A case may have been erased, hidden, corrected or retired while the model was thinking.
    fn are_unchanged(&self, matches: &[Match], options: &AskOptions) -> Result<bool> {
        for matched in matches {
            let Some(mut case) = self.case(&matched.case.id, &options.scope)? else { return Ok(false) };
            if let Some(time) = options.before {
                case = case.as_of(time);
            }
            if case.revision() != matched.case.revision() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whoever searches for words that some case holds, or for a phrase, wants those cases and no opinion on them.
fn is_plain_search(answer: &Answer, reading: &Reading, options: &AskOptions) -> bool {
    let has_hits = answer.search.as_ref().is_some_and(|search| search.cases_with_words > 0);
    options.purpose == Purpose::Search && (has_hits || reading.text.contains('"'))
}

impl Hearing<'_> {
    /// Returns the closest cases, of which the first have a rating, or `None` if the model's word is not needed.
    fn rated_cases(&self) -> Result<Option<Vec<Match>>, NotJudged> {
        let mut shortlist = self.closest(self.reading, self.options.limit.max(SHORTLIST_LENGTH))?;
        let mut others = shortlist.split_off(shortlist.len().min(SHORTLIST_LENGTH));
        let confidence = shortlist.first().map_or(0.0, |best| best.confidence);
        let has_log = !self.reading.signatures.is_empty();
        let is_overheard = self.consultation.asked_on == AskedOn::OverheardChat;
        let wants_other_words = !has_log && !is_overheard && confidence < MATCH_CONFIDENCE;
        let is_mere_talk = !has_log && is_overheard && confidence < MIN_OVERHEARD_CONFIDENCE;
        if is_mere_talk || !(IN_DOUBT.contains(&confidence) || wants_other_words) {
            return Ok(None);
        }

        self.require_trial()?;
        if wants_other_words {
            self.add_cases_for_other_words(&mut shortlist)?;
            others.retain(|other| shortlist.iter().all(|listed| listed.case.id != other.case.id));
        }
        if shortlist.is_empty() {
            return Ok(None);
        }
        self.rate(&mut shortlist)?;
        shortlist.extend(others);
        Ok(Some(shortlist))
    }

    fn closest(&self, reading: &Reading, limit: usize) -> Result<Vec<Match>> {
        let options = AskOptions { limit, listing: Listing::All, purpose: Purpose::Ask, ..self.options.clone() };
        Ok(search::ask(self.bases, reading, &options)?.matches)
    }

    fn require_trial(&self) -> Result<(), NotJudged> {
        let result = match self.engine.known_trial(self.model, Task::Judging) {
            Some(result) => result,
            None => self.model.noting(self.engine.run_trial(self.model, Task::Judging, self.patience))?,
        };
        if result.has_passed { Ok(()) } else { Err(NotJudged::TooWeak(result.summary)) }
    }

    fn add_cases_for_other_words(&self, shortlist: &mut Vec<Match>) -> Result<(), NotJudged> {
        let prompt = rephrasing::prompt(&self.reading.text);
        let searches = self.model.searches.get_or_ask(&prompt, || {
            let completion = self.model.noting(rephrasing::ask(&self.model.client, &prompt, self.patience))?;
            Ok::<_, NotJudged>(completion.answer?)
        })?;
        for words in searches {
            for found in self.closest(&self.engine.read_text(&words)?, CASES_PER_SEARCH)? {
                if shortlist.iter().all(|listed| listed.case.id != found.case.id) {
                    // The model's own words are no evidence, so the case brings no confidence of its own.
                    let plain = Match::plain(found.case, FOUND_BY_OTHER_WORDS);
                    shortlist.push(Match { confidence: 0.0, doubt: found.doubt, ..plain });
                }
            }
        }
        Ok(())
    }

    fn rate(&self, shortlist: &mut [Match]) -> Result<(), NotJudged> {
        let cases: Vec<&Case> = shortlist.iter().map(|matched| &matched.case).collect();
        let prompt = judging::prompt(self.reading, &cases, self.model.settings().prompt_tokens());
        let ratings = self.model.ratings.get_or_ask(&prompt, || {
            let completion =
                self.model.noting(judging::ask(&self.model.client, &prompt, cases.len(), self.patience))?;
            Ok::<_, NotJudged>(completion.answer?)
        })?;
        for (matched, rating) in shortlist.iter_mut().zip(ratings) {
            matched.rating = Some(rating);
        }
        Ok(())
    }
}
