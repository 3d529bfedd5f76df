//! Talks to a site's own language model, through the chat API that vLLM, llama.cpp and Ollama share with OpenAI.
//!
//! The model chooses and never writes. There are three tasks, each a module that builds a [`Prompt`] and checks the reply:
//!
//! - [`reading`] has it pick the sentences of a thread that are the error, the fix and the evidence.
//! - [`judging`] has it rate the cases that were found for a question.
//! - [`rephrasing`] has it propose other words to search for. These are searched for, and never shown.
//!
//! [`trial`] puts the first two to the model with known answers. Whose text may be sent is for the engine to decide. Every
//! prompt masks personal details, and its instructions are in the crate's `data/llm` folder.

mod abridge;
mod client;
mod error;
pub mod judging;
mod prompt;
pub mod reading;
pub mod rephrasing;
mod reply;
mod schema;
mod settings;
pub mod trial;

pub use self::{
    client::{Completion, LanguageModel, Patience},
    error::{ModelError, Unusable},
    prompt::Prompt,
    settings::ModelSettings,
};
