//! Turns a thread into cases, each of which says what a problem was and what fixed it.
//!
//! A conversation is first read as turns (`conversation`): each post is cut down to its author's own words, and each
//! sentence is tagged with its dialogue acts. Three steps follow, with plain data between them.
//!
//! 1. `problems` splits the turns where the thread moves on to another problem.
//! 2. `resolution` chooses for each problem the outcome, the post that holds the fix, and the post that confirms it. Its
//!    rules rest on the `assessment` by five linear models.
//! 3. `quoting` picks the passages to quote from the chosen posts, and `assembly` builds the case from them.
//!
//! If the site's language model has read the `transcript` of the turns, `selected` takes the place of all three.
//!
//! An article names its problem and its fix itself, so `article` takes the place of the choosing and the quoting. Last,
//! `tracker_facts` adds what a tracker's own fields state, `corrections` applies what staff have decided, and `hold`
//! decides whether a case from chat waits for a review.

mod acts;
mod article;
mod assembly;
mod assessment;
mod blocks;
mod cautions;
mod choice;
mod confirmation;
mod conversation;
mod corrections;
mod draft;
mod hold;
mod layout;
mod models;
mod own_words;
mod passage;
mod pieces;
mod problems;
mod quoting;
mod recovery;
mod references;
mod remedy;
mod resolution;
mod roles;
mod sample_logs;
mod scores;
mod selected;
mod sentence_model;
mod sign_off;
mod substance;
#[cfg(test)]
mod tests;
mod tracker_facts;
pub mod training;
mod transcript;
mod turn;

use std::ops::RangeInclusive;

pub use article::Section;
pub use blocks::{TextBlock, text_blocks};
pub use choice::title_says_solved;
use include_dir::{Dir, include_dir};
pub use layout::{PartKind, PostPart, post_parts};
pub use recovery::recovered_bodies;
pub use roles::{PostReading, Role, explain};
pub use sample_logs::{samples, shows_failure};

use seenit_kb::{
    audience::{SourceName, View},
    case::Case,
    correction::Correction,
    post_id::PostIds,
    selection::Selection,
    thread::Thread,
};
use seenit_logs::{LogReader, model::UnknownFeature};
pub use transcript::{Transcript, TranscriptPost, Unit};

use self::{
    assessment::Assessment,
    draft::CaseDraft,
    models::{Models, NamedWeights},
    problems::ProblemTurns,
};

/// The rules and weights of the distiller, from which the engine derives a version.
pub static DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/distill");

/// A case keeps this many signatures. An article keeps this many for each error that its sample logs lead with.
const MAX_SIGNATURES: usize = 8;

/// Makes cases from threads. It is cheap to construct, because the built-in rules and weights are parsed on first use.
#[derive(Default)]
pub struct Distiller {
    pub reader: LogReader,
    /// The models to use in place of the built-in ones.
    custom_models: Option<Models>,
}

/// What others have made of a thread. Both are kept beside it, and applied each time that it is distilled.
#[derive(Default)]
pub struct Reviews {
    /// What a language model has picked. A view uses the one that is about its very words.
    pub selections: Vec<Selection>,
    /// What staff have decided, oldest first. These go on top.
    pub corrections: Vec<Correction>,
}

impl Distiller {
    /// Returns a distiller that reads logs with `reader`, and chooses fixes by the built-in rules and weights.
    pub fn new(reader: LogReader) -> Self {
        Self { reader, ..Self::default() }
    }

    /// Replaces the weights of all models, so that a fitting program can try weights without a rebuild.
    ///
    /// A key that names no feature is an error.
    pub fn with_weights(mut self, weights: &NamedWeights) -> Result<Self, UnknownFeature> {
        self.custom_models = Some(Models::from_named(weights)?);
        Ok(self)
    }

    /// Returns the cases of a thread, each with the view that it was made from.
    ///
    /// A thread with internal posts is distilled twice, so that those supply nothing to its public cases.
    pub fn cases(&self, source: &SourceName, thread: &Thread) -> Vec<(View, Case)> {
        self.reviewed_cases(source, thread, &Reviews::default())
    }

    /// Returns the cases of a thread as [`Self::cases`] does, with what a language model and staff have made of it.
    pub fn reviewed_cases(&self, source: &SourceName, thread: &Thread, reviews: &Reviews) -> Vec<(View, Case)> {
        let reviews = Reviews {
            selections: reviews.selections.clone(),
            corrections: reviews
                .corrections
                .iter()
                .map(|stored| corrections::with_present_ids(stored, thread))
                .collect(),
        };
        if !thread.has_internal_posts() {
            return self.cases_of_view(source, View::Whole, thread, &reviews, Vec::new());
        }
        let public_cases = match thread.public_view() {
            Some(public_thread) => self.cases_of_view(source, View::Public, &public_thread, &reviews, Vec::new()),
            None => Vec::new(),
        };
        // A model may find a problem in one view only. Staff must have a case for each that the public has, to correct it.
        let mut public_reports = Vec::new();
        if !reviews.selections.is_empty() {
            let public_positions: Vec<usize> =
                (0..thread.posts.len()).filter(|&at| !thread.posts[at].internal).collect();
            public_reports.extend(public_cases.iter().map(|(_, case)| public_positions[case.problem.post]));
        }
        let mut cases = self.cases_of_view(source, View::Staff, thread, &reviews, public_reports);
        cases.extend(public_cases);
        cases
    }

    /// Distills one view of a thread. `thread` holds only the posts of that view. The posts at the positions in `reports`
    /// each get a case.
    fn cases_of_view(
        &self,
        source: &SourceName,
        view: View,
        thread: &Thread,
        reviews: &Reviews,
        reports: Vec<usize>,
    ) -> Vec<(View, Case)> {
        let ids = PostIds::of(thread);
        let mut spans: Vec<RangeInclusive<usize>> = reports.into_iter().map(|report| report..=report).collect();
        spans.extend(reviews.corrections.iter().filter_map(|correction| corrections::span_of(correction, &ids)));
        let drafts = self.drafts(thread, &reviews.selections, &spans);
        let mut cases = assembly::build_cases(source, thread, &ids, drafts, &self.reader);
        if let Some(first) = cases.first_mut() {
            tracker_facts::apply(first, thread);
        }
        for correction in &reviews.corrections {
            corrections::apply(correction, &mut cases, thread, &ids, view);
        }
        let mut in_view = Vec::new();
        for mut case in cases {
            case.held = hold::of(&case, thread);
            match (case.held, view) {
                (None, _) => in_view.push((view, case)),
                (Some(_), View::Whole | View::Staff) => in_view.push((View::Staff, case)),
                (Some(_), View::Public) => {}
            }
        }
        in_view
    }

    /// Splits the thread into problems, chooses a fix for each, and quotes it. A problem starts with the first post of
    /// each of the `spans`, and with no other of its posts.
    fn drafts(&self, thread: &Thread, selections: &[Selection], spans: &[RangeInclusive<usize>]) -> Vec<CaseDraft> {
        if thread.posts.is_empty() {
            return Vec::new();
        }
        if let Some(article) = &thread.article {
            return article::drafts(thread, article);
        }
        let turns = conversation::read_turns(thread);
        let mut drafts = selected::drafts(thread, &turns, selections).unwrap_or_else(|| {
            let problems = problems::split(&turns, &self.reader);
            problems.into_iter().map(|problem| self.draft_by_rules(thread, problem)).collect()
        });
        for span in spans {
            let report = *span.start();
            let first = drafts.partition_point(|draft| draft.posts.start < report);
            let next = drafts.partition_point(|draft| draft.posts.start <= *span.end());
            if matches!(&drafts[first..next], [only] if only.posts.start == report) {
                continue;
            }
            let next_report = drafts.get(next).map_or(thread.posts.len(), |next| next.posts.start);
            // A post's turn has the index of its position.
            let problem = ProblemTurns { turns: &turns[report..next_report] };
            drafts.splice(first..next, [self.draft_by_rules(thread, problem)]);
        }
        drafts
    }

    fn draft_by_rules(&self, thread: &Thread, problem: ProblemTurns<'_>) -> CaseDraft {
        let assessment = Assessment::new(problem, self.models());
        quoting::draft(thread, &assessment, resolution::choose(thread, &assessment))
    }

    fn models(&self) -> &Models {
        match &self.custom_models {
            Some(models) => models,
            None => Models::built_in(),
        }
    }
}
