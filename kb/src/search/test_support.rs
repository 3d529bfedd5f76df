//! What the tests of the stages share: sample logs, a builder for cases, and two stand-ins for a site's base.

use std::collections::BTreeMap;

use foldhash::HashMap;
use jiff::{Timestamp, civil::date};
use seenit_logs::{LogReader, Reading, model::Features};

use super::{context::RankingContext, features::Comparison, score::ScoredCase};
use crate::{
    audience::{Audience, SourceName, View},
    base::Base,
    case::{Case, ErrorRole, Outcome, Quote},
    error::Result,
    filter::start_of,
    id::CaseId,
    index::schema::CaseField,
    ranking_model::RankingModel,
    store::Distilled,
    thread::{Post, Thread},
    vote::Votes,
};

pub const MISSING_LIBRARY: &str =
    "./solver: error while loading shared libraries: libmpi.so.40: cannot open shared object file";
pub const MISSING_MODULE: &str = "ModuleNotFoundError: No module named 'numpy'";
/// A line that many unrelated failures print.
pub const SEGFAULT: &str = "Segmentation fault (core dumped)";
/// A question in a person's words, without a log.
pub const PROSE: &str = "I would like to know how we can get a larger quota for the scratch space of our group.";

/// The source of [`CaseBuilder::staff_only`] cases.
const STAFF_SOURCE: &str = "tickets";

/// Builds a case that is confirmed, public and undated unless it is told otherwise.
pub struct CaseBuilder(Case);

/// A stand-in for the index and the store. A term that it does not list is in one case.
#[derive(Default)]
pub struct TableContext {
    pub doc_freqs: HashMap<(CaseField, String), u32>,
    pub votes: HashMap<CaseId, Votes>,
    /// The original of each duplicate.
    pub originals: HashMap<CaseId, Case>,
}

pub fn read(text: &str) -> Reading {
    LogReader::default().read_text(text)
}

/// Starts a case whose id and thread are both `id`.
pub fn case(id: &str) -> CaseBuilder {
    CaseBuilder(Case {
        id: CaseId::from_input(id),
        source: SourceName::local(),
        thread: id.to_owned(),
        title: String::new(),
        url: None,
        created: None,
        outcome: Outcome::Confirmed,
        problem: Quote::default(),
        fix: Some(quote("Load the module first.")),
        also: Vec::new(),
        evidence: None,
        cause: None,
        fixed_in: None,
        resolution: None,
        change: None,
        cautions: Vec::new(),
        is_article: false,
        is_documentation: false,
        who: None,
        reproduced: None,
        any_name: false,
        errors: Vec::new(),
        descriptions: Vec::new(),
        error_role: ErrorRole::Primary,
        support: None,
        samples: None,
        chosen_by: None,
        corrected: None,
        retired: None,
        held: None,
        tried: Vec::new(),
        asked: Vec::new(),
        environment: Vec::new(),
        signatures: Vec::new(),
        stacks: Vec::new(),
        posts: 0..1,
        duplicate_of: None,
    })
}

/// Returns a case as the score stage would, with no features and nothing in common with the question.
pub fn scored(case: CaseBuilder, score: f32) -> ScoredCase {
    let case = case.build();
    ScoredCase {
        problem: case.id.clone(),
        tie_leader: case.id.clone(),
        case,
        is_found_by_duplicate: false,
        features: Features::default(),
        comparison: Comparison::default(),
        doubt: None,
        score,
        base_index: 0,
        votes: Votes::default(),
        worked_for: None,
    }
}

/// Returns a model that has only the given weights.
pub fn model(ranker: &[(&str, f32)], confidence: &[(&str, f32)]) -> RankingModel {
    let named = |weights: &[(&str, f32)]| -> BTreeMap<String, f32> {
        weights.iter().map(|&(name, weight)| (name.to_owned(), weight)).collect()
    };
    RankingModel::from_named(&named(ranker), &named(confidence), &named(&[])).unwrap()
}

/// Returns an indexed base in memory, in which each case has a thread of one post.
pub fn base_with(cases: impl IntoIterator<Item = CaseBuilder>) -> Base {
    let base = Base::in_memory().unwrap();
    let mut threads = Vec::new();
    for CaseBuilder(case) in cases {
        let audience = if case.source.as_str() == STAFF_SOURCE { Audience::Staff } else { Audience::Public };
        let source = base.store.write_turn().unwrap().ensure_source(&case.source, audience).unwrap();
        let posts = vec![Post { body: case.problem.text.clone(), ..Post::default() }];
        let thread = Thread { id: case.thread.clone(), title: case.title.clone(), posts, ..Thread::default() };
        let cases = vec![(View::Whole, case)];
        threads.push(Distilled { source, thread, cases, links: Vec::new(), replaces: Vec::new() });
    }
    base.write(|turn| turn.put(&threads, "test")).unwrap();
    base
}

/// Returns the first moment of a year.
pub fn new_year(year: i16) -> Timestamp {
    start_of(date(year, 1, 1))
}

impl CaseBuilder {
    pub fn title(mut self, title: &str) -> Self {
        self.0.title = title.to_owned();
        self
    }

    /// Sets the problem's text, and the signatures, stacks and environment that are read from it.
    pub fn log(mut self, text: &str) -> Self {
        let reading = read(text);
        self.0.problem = quote(text);
        self.0.signatures = reading.signatures;
        self.0.stacks = reading.stacks;
        self.0.environment = reading.environment;
        self
    }

    pub fn outcome(mut self, outcome: Outcome) -> Self {
        self.0.outcome = outcome;
        if outcome == Outcome::Unresolved {
            self.0.fix = None;
        }
        self
    }

    pub fn created(mut self, year: i16) -> Self {
        self.0.created = Some(new_year(year));
        self
    }

    pub fn corrected(mut self, year: i16) -> Self {
        self.0.corrected = Some(new_year(year));
        self
    }

    pub fn fix(mut self, text: &str) -> Self {
        self.0.fix = Some(quote(text));
        self
    }

    /// Adds advice that did not help.
    pub fn tried(mut self, text: &str) -> Self {
        self.0.tried.push(quote(text));
        self
    }

    /// Adds something that a helper asked for.
    pub fn asked(mut self, text: &str) -> Self {
        self.0.asked.push(quote(text));
        self
    }

    /// Makes it an article with one sample log.
    pub fn article(mut self) -> Self {
        self.0.is_article = true;
        self.0.samples = Some(1);
        self
    }

    /// Makes it an article that declares `message` in its front matter.
    pub fn declaring(mut self, message: &str) -> Self {
        self.0.errors.push(message.to_owned());
        self.article()
    }

    /// Makes it an article that gives `description` as a way to put its problem.
    pub fn described(mut self, description: &str) -> Self {
        self.0.descriptions.push(description.to_owned());
        self.article()
    }

    pub fn error_role(mut self, role: ErrorRole) -> Self {
        self.0.error_role = role;
        self
    }

    /// Makes it hold whichever name its error has.
    pub fn any_name(mut self) -> Self {
        self.0.any_name = true;
        self
    }

    pub fn staff_only(mut self) -> Self {
        self.0.source = STAFF_SOURCE.parse().unwrap();
        self
    }

    pub fn retired(mut self) -> Self {
        self.0.retired = Some(String::new());
        self
    }

    pub fn build(self) -> Case {
        self.0
    }
}

impl RankingContext for TableContext {
    fn case_count(&self) -> f32 {
        1000.0
    }

    fn doc_freq(&self, field: CaseField, term: &str) -> Result<u32> {
        Ok(self.doc_freqs.get(&(field, term.to_owned())).copied().unwrap_or(1))
    }

    fn votes(&self, case: &Case) -> Result<Votes> {
        Ok(self.votes.get(&case.id).copied().unwrap_or_default())
    }

    fn original(&self, _base_index: usize, case: &Case) -> Result<Option<Case>> {
        Ok(self.originals.get(&case.id).cloned())
    }
}

fn quote(text: &str) -> Quote {
    Quote { text: text.to_owned(), ..Quote::default() }
}
