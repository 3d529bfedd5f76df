//! What can go wrong when a language model is asked.

use crate::remote::RemoteError;

/// Why there is no reply.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the server finds the prompt too long ({0}). Lower `context_tokens`, or give the server a larger context")]
    TooLong(String),
    #[error("the server has no such model or no such path ({0}). Check `name`, and that `url` ends in /v1")]
    NotFound(String),
    #[error("it did not answer within {} s", .0.as_secs_f32().round())]
    Late(std::time::Duration),
    #[error("all the calls that `calls_at_once` allows are in use")]
    Busy,
    #[error(transparent)]
    Remote(#[from] RemoteError),
}

/// Why a reply cannot be used. None of these quotes the reply, which may repeat private text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error("its reply was cut off. If the model thinks aloud, raise `reply_tokens` or turn its thinking off")]
    CutOff,
    #[error("its reply holds no JSON")]
    NoJson,
    #[error("its reply does not have the form that was asked for")]
    WrongForm,
    #[error("its reply names number {0}, which does not exist")]
    NoSuchNumber(usize),
    #[error("its reply passes over the post that a person has marked as the answer")]
    PassesOverMark,
}
