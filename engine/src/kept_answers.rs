//! Gives an answer an address, by [keeping an excerpt of its log](seenit_kb::kept_answer).

use jiff::Timestamp;
use seenit_kb::{
    answer::{Answer, MATCH_CONFIDENCE, Match, Verdict},
    audience::{Audience, Scope},
    case::Case,
    kept_answer::{KeptAnswer, KeptRanking, LogExcerpt, RankedCase},
    options::{AskOptions, Listing},
    page::Window,
    question::{Decision, NewQuestion, Question, QuestionId, Surface},
};
use seenit_logs::{Reading, redact::mask_personal_in};

use crate::{engine::Engine, error::Result, log_excerpt::LogLines};

/// A log of up to this many lines is its own excerpt.
const MAX_WHOLE_LOG_LINES: usize = 80;
/// Of a longer one, this many lines are kept on each side of an error, of the first line and of the last.
const CONTEXT_LINES: usize = 6;
const MAX_CHANGES_READ: usize = 20;

impl Engine {
    /// Returns what is to be kept of a log that got `answer`, masked for the audience that asked.
    pub fn excerpt_for(&self, reading: &Reading, answer: &Answer, options: &AskOptions) -> Result<LogExcerpt> {
        let rules = self.rules()?;
        let log = LogLines::of(reading, rules.reader());
        let matched = answer.matches.iter().filter_map(|matched| log.position_of(&matched.lines.as_ref()?.yours));
        let anchors: Vec<usize> =
            log.error_positions().chain(matched).chain([0, log.count().saturating_sub(1)]).collect();
        let mut excerpt =
            log.around(&anchors, if log.count() <= MAX_WHOLE_LOG_LINES { MAX_WHOLE_LOG_LINES } else { CONTEXT_LINES });
        if options.scope.audience == Audience::Public {
            mask_personal_in(&mut excerpt.text);
        }
        if answer.is_rated || !excerpt.text.lines().eq(reading.text.lines()) {
            excerpt.layout.rankings.push(ranking_of(answer, &options.scope));
            if options.scope != Scope::PUBLIC {
                let public =
                    self.ask(reading, &AskOptions { scope: Scope::PUBLIC, consultation: None, ..options.clone() })?;
                excerpt.layout.rankings.push(ranking_of(&public, &Scope::PUBLIC));
            }
        }
        Ok(excerpt)
    }

    /// Answers a kept excerpt for one viewer. If it is only a part of its log, or a language model judged the answer, the
    /// cases are those that were found then.
    pub fn answer_kept(&self, excerpt: &LogExcerpt, options: &AskOptions) -> Result<Answer> {
        let options = &AskOptions { consultation: None, ..options.clone() };
        let mut answer = self.ask(&self.read_text(&excerpt.text)?, options)?;
        // The asker's ranking comes first. Somebody who sees less gets the public's, which no hidden case has shaped.
        let may_be_seen = |kept: &&KeptRanking| {
            [&options.scope, &Scope::PUBLIC].contains(&&kept.scope) || options.scope == Scope::EVERYTHING
        };
        let Some(ranking) = excerpt.layout.rankings.iter().find(may_be_seen) else { return Ok(answer) };
        if let Some(best) = answer.matched_case()
            && self.was_taught_since(best, ranking.time)?
        {
            return Ok(answer);
        }
        let mut matches = Vec::new();
        for RankedCase { id, group, confidence, rating } in ranking.cases.iter().cloned() {
            let Some(case) = self.case(&id, &options.scope)? else { continue };
            let Some(case) = self.case(&case.shown_as(), &options.scope)?.filter(|case| case.may_answer()) else {
                continue;
            };
            // The excerpt mostly finds the case too, and can then say why.
            let found = answer.matches.iter().find(|found| found.case.id == case.id).cloned();
            let mut matched = found.unwrap_or_else(|| Match::plain(case, "it fits the question as a whole"));
            matched.because.extend(rating.map(|rating| rating.reason().to_owned()));
            matches.push(Match { confidence, group, rating, ..matched });
        }
        answer.verdict = match matches.first() {
            None => Verdict::None,
            Some(best) if ranking.verdict == Verdict::Match && best.confidence >= MATCH_CONFIDENCE => Verdict::Match,
            Some(_) => Verdict::Related,
        };
        answer.matches = matches;
        answer.exit_hint.take_if(|_| answer.verdict == Verdict::Match);
        answer.support = self.support().filter(|_| answer.is_empty());
        let notices = std::mem::take(&mut answer.notices);
        answer.add_notices(notices, Listing::WorthShowing);
        Ok(answer)
    }

    /// Whether staff have written a case, or attached an error to it, since `time`.
    pub(crate) fn was_taught_since(&self, case: &Case, time: Timestamp) -> Result<bool> {
        let changes = self.history(Some(&case.id), Window::first(MAX_CHANGES_READ))?.items;
        // The history has whole seconds.
        Ok(changes
            .iter()
            .any(|change| change.kind.teaches() && !change.is_undone && change.time.as_second() >= time.as_second()))
    }

    /// Records a question, and keeps its answer at the secret `address`. Returns false if `max_kept` are kept already.
    pub fn keep_answer(
        &self,
        new: &NewQuestion,
        decision: &Decision,
        address: &str,
        kept: &KeptAnswer,
        max_kept: u32,
    ) -> Result<bool> {
        self.own_base()?.write_activity(|activity| {
            let Some(question) = activity.claim(new)? else { return Ok(false) };
            activity.decide(question.id, decision)?;
            activity.keep_answer(question.id, address, kept, max_kept)
        })
    }

    pub fn kept_answer(&self, address: &str) -> Result<Option<(Question, KeptAnswer)>> {
        let Some((id, kept)) = self.store()?.kept_answer(address)? else { return Ok(None) };
        Ok(self.question(Surface::Web, id)?.map(|question| (question, kept)))
    }

    pub fn delete_kept_answer(&self, question: QuestionId) -> Result<usize> {
        self.own_base()?.write_activity(|activity| activity.delete_kept_answer(question))
    }
}

fn ranking_of(answer: &Answer, scope: &Scope) -> KeptRanking {
    let ranked = |found: &Match| RankedCase {
        id: found.case.id.clone(),
        group: found.group.clone(),
        confidence: found.confidence,
        rating: found.rating,
    };
    KeptRanking {
        scope: scope.clone(),
        verdict: answer.verdict,
        cases: answer.matches.iter().map(ranked).collect(),
        time: Timestamp::now(),
    }
}
