//! Tries a model on a few built-in threads and questions whose answers are known.
//!
//! A server that enforces the schema makes even a useless model answer in good form, and no check of one reply can tell
//! that from sense. So a model gets a task only after it has passed the trial for it. The trial sends nobody's text.

use std::sync::LazyLock;

use seenit_kb::{
    audience::SourceName,
    case::Case,
    rating::Rating,
    thread::{Post, Thread},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    client::{LanguageModel, Patience},
    error::ModelError,
    judging,
    prompt::{Prompt, estimate_tokens},
    reading,
    schema::Schema,
    settings::ModelSettings,
};
use crate::distill::{Distiller, Reviews, Transcript};

const TRIAL_FILE: &str = include_str!("../../data/llm/trial.toml");
/// A test checks that the file is valid.
static TRIAL: LazyLock<TrialFile> = LazyLock::new(|| toml::from_str(TRIAL_FILE).unwrap_or_default());

/// The threads are plain to any careful reader, but a good model may still slip once.
const ALLOWED_READING_MISTAKES: usize = 1;
/// The probe of the context asks for this number, which stands only at its start.
const PROBE_NUMBER: u32 = 73_914;
const PROBE_FILLER: &str = "This line only takes up room, so that the text is as long as a long thread.\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    Reading,
    Judging,
}

/// How a model did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialResult {
    pub has_passed: bool,
    /// What it got right and wrong, as a sentence without a subject, such as "read 6 of 6 threads rightly".
    pub summary: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct TrialFile {
    threads: Vec<TrialThread>,
    questions: Vec<TrialQuestion>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TrialThread {
    title: String,
    /// Each is an author and a body.
    posts: Vec<(String, String)>,
    fix_post: usize,
    is_solved: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TrialQuestion {
    text: String,
    /// The title of the one thread that has the same problem, if any has.
    same: Option<String>,
}

#[derive(Deserialize)]
struct ProbeReply {
    number: u32,
}

impl Task {
    /// Returns a hash of all that the result of its trial depends on, apart from the model's weights.
    pub fn trial_hash(self, settings: &ModelSettings) -> String {
        let instructions = if self == Self::Reading { reading::INSTRUCTIONS } else { judging::INSTRUCTIONS };
        let limits = json!([settings.url, settings.context_tokens, settings.reply_tokens, settings.request]);
        settings.hash_with(&[instructions, TRIAL_FILE, &limits.to_string()])
    }
}

/// Puts the trial for `task` to the model. It is an error if the server gives no reply.
pub fn run(model: &LanguageModel, task: Task, patience: Patience) -> Result<TrialResult, ModelError> {
    match task {
        Task::Reading => try_reading(model, patience),
        Task::Judging => try_judging(model, patience),
    }
}

fn try_reading(model: &LanguageModel, patience: Patience) -> Result<TrialResult, ModelError> {
    let mut mistakes = Vec::new();
    let mut claims_too_much = false;
    for known in &TRIAL.threads {
        let thread = known.to_thread();
        let transcript = Transcript::of(&thread);
        let prompt = reading::prompt(&transcript, model.settings.prompt_tokens());
        let reviews = match reading::ask(model, &transcript, &prompt, patience)?.answer {
            Ok(selection) => Reviews { selections: vec![selection], ..Reviews::default() },
            Err(unusable) => {
                mistakes.push(unusable.to_string());
                continue;
            }
        };
        let Some(case) = first_case(&thread, &reviews).filter(|case| case.chosen_by.is_some()) else {
            mistakes.push("it found no problem".to_owned());
            continue;
        };
        claims_too_much |= case.outcome.is_solved() && !known.is_solved;
        if case.outcome.is_solved() != known.is_solved {
            mistakes.push(format!("it took a thread for {} that is not", case.outcome));
        } else if case.fix.is_none_or(|fix| fix.post != known.fix_post) {
            mistakes.push("it picked the wrong post".to_owned());
        }
    }
    let mut result = TrialResult {
        has_passed: mistakes.len() <= ALLOWED_READING_MISTAKES && !claims_too_much,
        summary: summary("read", TRIAL.threads.len(), "threads", &mistakes),
    };
    if result.has_passed && !reads_whole_context(model, patience)? {
        result.has_passed = false;
        result.summary += &format!(
            ", but lost the start of a prompt of about {} tokens. Give the server a larger context, or lower `context_tokens`",
            model.settings.prompt_tokens()
        );
    }
    Ok(result)
}

fn try_judging(model: &LanguageModel, patience: Patience) -> Result<TrialResult, ModelError> {
    let cases: Vec<Case> =
        TRIAL.threads.iter().filter_map(|known| first_case(&known.to_thread(), &Reviews::default())).collect();
    let cases: Vec<&Case> = cases.iter().collect();
    let mut mistakes = Vec::new();
    for known in &TRIAL.questions {
        let question = Distiller::default().reader.read_text(&known.text);
        let prompt = judging::prompt(&question, &cases, model.settings.prompt_tokens());
        let is_right =
            |(case, rating): (&&Case, Rating)| (rating == Rating::Same) == (known.same.as_ref() == Some(&case.title));
        match judging::ask(model, &prompt, cases.len(), patience)?.answer {
            Ok(ratings) if cases.iter().zip(ratings.iter().copied()).all(is_right) => {}
            Ok(_) => mistakes.push("it mistook which case is the same problem".to_owned()),
            Err(unusable) => mistakes.push(unusable.to_string()),
        }
    }
    Ok(TrialResult {
        has_passed: mistakes.is_empty(),
        summary: summary("judged", TRIAL.questions.len(), "questions", &mistakes),
    })
}

/// Ollama cuts the start off a prompt that exceeds its context, and says nothing. Only asking about that start shows it.
fn reads_whole_context(model: &LanguageModel, patience: Patience) -> Result<bool, ModelError> {
    let question =
        "What is the number that was given at the start? Answer with one JSON object of the form {\"number\": N}.";
    let mut prompt = Prompt {
        text: format!("Remember this number: {PROBE_NUMBER}.\n{question}"),
        task: "remembering",
        schema: Schema::object(vec![("number", Schema::Integer)]),
    };
    let line_count = model.settings.prompt_tokens().saturating_sub(prompt.tokens()) / estimate_tokens(PROBE_FILLER);
    prompt.text = prompt.text.replace('\n', &format!("\n{}", PROBE_FILLER.repeat(line_count)));
    let answer = model.complete::<ProbeReply>(&prompt, patience)?.answer;
    Ok(answer.is_ok_and(|reply| reply.number == PROBE_NUMBER))
}

fn first_case(thread: &Thread, reviews: &Reviews) -> Option<Case> {
    let (_, case) = Distiller::default().reviewed_cases(&SourceName::local(), thread, reviews).into_iter().next()?;
    Some(case)
}

fn summary(verb: &str, total: usize, noun: &str, mistakes: &[String]) -> String {
    let score = format!("{verb} {} of {total} built-in {noun} rightly", total - mistakes.len());
    match mistakes.first() {
        Some(mistake) => format!("{score} (in one, {mistake})"),
        None => score,
    }
}

impl TrialThread {
    fn to_thread(&self) -> Thread {
        let post = |(author, body): &(String, String)| Post {
            author: Some(author.clone()),
            body: body.clone(),
            ..Post::default()
        };
        Thread {
            id: self.title.clone(),
            title: self.title.clone(),
            posts: self.posts.iter().map(post).collect(),
            ..Thread::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trial_is_well_formed_and_no_one_answer_passes_it() {
        let trial: TrialFile = toml::from_str(TRIAL_FILE).unwrap();
        for position in 0..6 {
            let right = trial.threads.iter().filter(|thread| thread.fix_post == position).count();
            assert!(right + ALLOWED_READING_MISTAKES < trial.threads.len());
        }
        assert!(trial.threads.iter().all(|thread| thread.fix_post < thread.posts.len()));
        let titles: Vec<&String> = trial.threads.iter().map(|thread| &thread.title).collect();
        assert!(trial.questions.iter().flat_map(|question| &question.same).all(|title| titles.contains(&title)));
        assert!(trial.questions.iter().any(|question| question.same.is_none()));
    }
}
