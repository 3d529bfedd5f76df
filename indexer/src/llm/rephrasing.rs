//! Has the model propose other words to search for, where a question has no log.
//!
//! This is the only text that a model writes. It finds cases for the model to judge, and is neither shown nor stored.

use seenit_logs::text::short_line;
use serde::Deserialize;

use super::{
    abridge::excerpt,
    client::{Completion, LanguageModel, Patience},
    error::ModelError,
    prompt::Prompt,
    schema::Schema,
};

const INSTRUCTIONS: &str = include_str!("../../data/llm/rephrasing.txt");
const QUESTION_TOKENS: usize = 800;
const MAX_SEARCHES: usize = 3;
const MAX_SEARCH_CHARS: usize = 200;

#[derive(Deserialize)]
struct RephrasingReply {
    searches: Vec<String>,
}

pub fn prompt(question: &str) -> Prompt {
    Prompt {
        text: format!("{INSTRUCTIONS}\n# The question\n{}", excerpt(question, &[], QUESTION_TOKENS)),
        task: "rephrasing",
        schema: Schema::object(vec![("searches", Schema::String.list(0..=MAX_SEARCHES))]),
    }
}

/// Sends the `prompt`, and returns a few short searches.
pub fn ask(model: &LanguageModel, prompt: &Prompt, patience: Patience) -> Result<Completion<Vec<String>>, ModelError> {
    Ok(model.complete(prompt, patience)?.checked(|reply: RephrasingReply| {
        Ok(reply.searches.iter().take(MAX_SEARCHES).map(|words| short_line(words, MAX_SEARCH_CHARS)).collect())
    }))
}
