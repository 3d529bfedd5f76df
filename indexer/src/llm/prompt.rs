//! What is sent to the model, and how many tokens that is.

use super::schema::Schema;

/// A chat template wraps the message in about this many tokens, including the system message that some add.
const TEMPLATE_TOKENS: usize = 40;
/// A common word of up to this many letters is one token.
const LETTERS_PER_TOKEN: usize = 6;

/// One message, and the form of its reply.
///
/// The instructions are part of the message, because some chat templates refuse a system message. They also describe the
/// reply, because a server only enforces the schema and does not show it to the model.
pub struct Prompt {
    pub text: String,
    /// The name of the task, which the API wants as the name of the schema.
    pub(super) task: &'static str,
    pub(super) schema: Schema,
}

impl Prompt {
    pub fn tokens(&self) -> usize {
        TEMPLATE_TOKENS + estimate_tokens(&self.text)
    }
}

/// Estimates the tokens of `text`. Each model has its own tokenizer, so this errs on the high side of the common ones.
///
/// Digits, punctuation and the letters of other scripts count one each, as they do for some of those.
pub fn estimate_tokens(text: &str) -> usize {
    let letters = text.split(|c: char| !c.is_ascii_alphabetic()).map(|word| word.len().div_ceil(LETTERS_PER_TOKEN));
    letters.sum::<usize>() + text.chars().filter(|&c| !c.is_ascii_alphabetic() && c != ' ').count()
}
