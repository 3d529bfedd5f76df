//! Finds the model's JSON in a server's response.
//!
//! Servers differ from the API that they follow. Some stream although they were told not to, and some ignore the schema,
//! so that the JSON stands in a code block, after the model's thoughts or between sentences.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::error::Unusable;
use crate::{loose::List, remote::RemoteError};

/// A model's thoughts end with this, where the server does not set them apart.
const END_OF_THOUGHTS: &str = "</think>";
/// JSON is looked for at this many opening braces, which bounds the work on a reply that is full of them.
const MAX_BRACES: usize = 100;

/// What the model wrote.
#[derive(Debug, Default, PartialEq)]
pub struct Reply {
    pub content: String,
    pub is_cut_off: bool,
    /// The tokens of the prompt and the reply together, if the server counted them.
    pub tokens: Option<u64>,
}

/// A whole response, or one event of a stream.
#[derive(Deserialize)]
struct Chunk {
    choices: List<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(alias = "delta")]
    message: Option<Message>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    total_tokens: Option<u64>,
}

impl Reply {
    /// Reads the body of a response, which is one JSON object or a stream of server-sent events.
    pub fn parse(body: &[u8]) -> Result<Self, RemoteError> {
        let body = String::from_utf8_lossy(body);
        let events = body.lines().filter_map(|line| line.strip_prefix("data:")).map(str::trim);
        let mut chunks: Vec<&str> = events.filter(|event| *event != "[DONE]").collect();
        if chunks.is_empty() {
            chunks.push(&body);
        }
        let mut reply = Self::default();
        for chunk in chunks {
            // A stream reports a failure as an event without choices, long after its status said that all was well.
            let Some(chunk) = serde_json::from_str::<Value>(chunk).ok().filter(|chunk| chunk.get("choices").is_some())
            else {
                return Err(RemoteError::Unexpected(
                    "it is not a chat completion. Check `url` and the server's log".into(),
                ));
            };
            reply.add(
                serde_json::from_value(chunk)
                    .map_err(|_| RemoteError::Unexpected("its choices hold no text".into()))?,
            );
        }
        Ok(reply)
    }

    /// Returns the last JSON object in the reply that is a `T`. An earlier one is a draft, or repeats the instructions.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Unusable> {
        let answer = self.content.rsplit(END_OF_THOUGHTS).next().unwrap_or_default();
        // What a reply holds before it is cut off is a part of its answer, or a draft among its thoughts.
        if self.is_cut_off && !answer.trim_start().starts_with('{') {
            return Err(Unusable::CutOff);
        }
        let mut result = Err(if self.is_cut_off { Unusable::CutOff } else { Unusable::NoJson });
        for (start, _) in answer.match_indices('{').take(MAX_BRACES) {
            let Some(Ok(object)) = serde_json::Deserializer::from_str(&answer[start..]).into_iter::<Value>().next()
            else {
                continue;
            };
            match serde_json::from_value(object) {
                Ok(found) => result = Ok(found),
                Err(_) if matches!(result, Err(Unusable::NoJson)) => result = Err(Unusable::WrongForm),
                Err(_) => {}
            }
        }
        result
    }

    fn add(&mut self, chunk: Chunk) {
        // A server that does not count says 0, which would get round every budget.
        self.tokens = chunk.usage.and_then(|usage| usage.total_tokens).filter(|&tokens| tokens > 0).or(self.tokens);
        let Some(choice) = chunk.choices.0.into_iter().next() else { return };
        self.content.extend(choice.message.and_then(|message| message.content));
        self.is_cut_off |= choice.finish_reason.as_deref() == Some("length");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    struct Pick {
        fix: usize,
    }

    #[track_caller]
    fn check(content: &str, is_cut_off: bool, expected: Result<usize, Unusable>) {
        let reply = Reply { content: content.to_owned(), is_cut_off, tokens: None };
        assert_eq!(reply.json::<Pick>().map(|pick| pick.fix), expected);
    }

    #[test]
    fn a_stream_reads_as_the_whole_response_does() {
        let whole =
            r#"{"choices": [{"message": {"content": "ab"}, "finish_reason": "length"}], "usage": {"total_tokens": 9}}"#;
        let stream = ": ping\r\n\r\ndata: {\"choices\": [{\"delta\": {\"role\": \"assistant\", \"content\": null}}]}\r\n\r\n\
                      data: {\"choices\": [{\"delta\": {\"content\": \"a\"}}], \"usage\": null}\n\n\
                      data:{\"choices\": [{\"delta\": {\"content\": \"b\"}, \"finish_reason\": \"length\"}]}\n\n\
                      data: {\"choices\": [], \"usage\": {\"total_tokens\": 9}}\n\ndata: [DONE]\n\n";
        let expected = Reply { content: "ab".to_owned(), is_cut_off: true, tokens: Some(9) };
        assert_eq!([whole, stream].map(|body| Reply::parse(body.as_bytes()).unwrap()).each_ref(), [&expected; 2]);
    }

    #[test]
    fn a_failure_behind_a_good_status_is_no_reply() {
        for body in [
            "",
            "<html>",
            r#"{"error": "out of memory"}"#,
            "data: {\"choices\": []}\n\ndata: {\"error\": \"a \"b\"\"}\n",
        ] {
            assert!(Reply::parse(body.as_bytes()).is_err(), "{body}");
        }
    }

    #[test]
    fn json_is_found_among_thoughts_prose_and_fences() {
        check(r#"{"fix": 3}"#, false, Ok(3));
        check("Sure {really}!\n```json\n{\"fix\": 3}\n```\nAnything else?", false, Ok(3));
        check(r#"<think>Perhaps {"fix": 2}?</think>{"fix": 3}"#, false, Ok(3));
        check(r#"Not {"fix": 2} but {"fix": 3}"#, false, Ok(3));
        check("{\"fix\": 3}\n\n\n\n", true, Ok(3));
    }

    #[test]
    fn a_reply_without_the_answer_says_why() {
        check("The fix is in post three.", false, Err(Unusable::NoJson));
        check(r#"{"fix": "Reinstall it."}"#, false, Err(Unusable::WrongForm));
        check(r#"<think>Perhaps {"fix": 2}, or"#, true, Err(Unusable::CutOff));
        check(r#"{"fix": "#, true, Err(Unusable::CutOff));
    }
}
