//! A server with the chat API. It reads a prompt by a few fixed phrases, which is enough to pass the built-in trial.

use std::{
    convert::Infallible,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::{
    body::Body,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use crate::mock::{self, Call, Mock};

const FIXES: [&str; 7] =
    ["Setze SHM_SIZE", "module load fftw", "mit tar", "--mem=32G", "--mca", "source ~/venv", "chmod 600"];
const CONFIRMATIONS: [&str; 5] = ["damit läuft es", "ran to the end", "laufen die Jobs", "--mca", "I am in again"];
/// A question and a case are the same problem if both hold one of these.
const SUBJECTS: [&str; 3] = ["oom_kill", "segment", "Segment"];
/// The search that it proposes for any question.
pub const OTHER_WORDS: &str = "cannot map shared segment zanzibar";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    Sensible,
    /// It answers in good form, and always picks the first and the last sentence, or rates every case as the same.
    Foolish,
    /// It rates every case as unrelated.
    Dismissive,
    StreamsUnasked,
    /// It thinks aloud, and puts its JSON into a code block between sentences.
    IgnoresSchema,
    RefusesSchema,
    WritesItsOwnFix,
    NamesWhatDoesNotExist,
    /// It sends a space now and then, and never ends its response.
    Trickles,
    Broken,
    /// It refuses a prompt of more than this many bytes, as vLLM does.
    RefusesAbove(usize),
    /// It silently reads only this many bytes at the end of a prompt, as Ollama does.
    TruncatesTo(usize),
}

pub struct ModelServer {
    pub mock: Mock,
    state: Arc<ModelState>,
}

struct ModelState {
    behaviour: Mutex<Behaviour>,
    in_flight: AtomicUsize,
    most_in_flight: AtomicUsize,
}

impl ModelServer {
    pub fn start() -> Self {
        let state = Arc::new(ModelState {
            behaviour: Mutex::new(Behaviour::Sensible),
            in_flight: AtomicUsize::new(0),
            most_in_flight: AtomicUsize::new(0),
        });
        let shared = Arc::clone(&state);
        let mock = Mock::start(move |call| {
            shared.most_in_flight.fetch_max(shared.in_flight.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            // Calls that are made at once must overlap here.
            std::thread::sleep(Duration::from_millis(20));
            let behaviour = *shared.behaviour.lock().unwrap();
            shared.in_flight.fetch_sub(1, Ordering::SeqCst);
            respond(call, behaviour)
        });
        Self { mock, state }
    }

    /// Returns the start of its `[model]` table.
    pub fn table(&self) -> String {
        format!("[model]\nurl = '{}/v1'\nname = 'reader'\n", self.mock.url)
    }

    pub fn behave(&self, behaviour: Behaviour) {
        *self.state.behaviour.lock().unwrap() = behaviour;
    }

    pub fn most_calls_at_once(&self) -> usize {
        self.state.most_in_flight.load(Ordering::SeqCst)
    }

    /// Returns the prompts that have come since the last call of this.
    pub fn take_prompts(&self) -> Vec<String> {
        self.mock.take_calls().iter().map(|call| prompt_of(call).to_owned()).collect()
    }
}

fn prompt_of(call: &Call) -> &str {
    call.body["messages"][0]["content"].as_str().unwrap()
}

fn respond(call: &Call, behaviour: Behaviour) -> Response {
    if call.path != "/v1/chat/completions" {
        return mock::status(404);
    }
    let refusal =
        |message: &str| (StatusCode::BAD_REQUEST, json!({"error": {"message": message}}).to_string()).into_response();
    let prompt = prompt_of(call);
    let content = match behaviour {
        Behaviour::Broken => return mock::status(500),
        Behaviour::Trickles => return trickle(),
        Behaviour::RefusesSchema if !call.body["response_format"].is_null() => {
            return refusal("unknown response_format");
        }
        Behaviour::RefusesAbove(bytes) if prompt.len() > bytes => {
            return refusal("This model's maximum context length is 9 tokens.");
        }
        Behaviour::StreamsUnasked => return stream(&answer(prompt, behaviour).to_string()),
        Behaviour::IgnoresSchema => {
            format!("<think>{{hm}}</think>Here:\n```json\n{:#}\n```\nAnything else?", answer(prompt, behaviour))
        }
        Behaviour::WritesItsOwnFix => {
            json!({"problems": [{"start": 1, "fix": "Reinstall it.", "outcome": "confirmed"}]}).to_string()
        }
        Behaviour::TruncatesTo(bytes) => {
            answer(&prompt[prompt.ceil_char_boundary(prompt.len().saturating_sub(bytes))..], behaviour).to_string()
        }
        _ => answer(prompt, behaviour).to_string(),
    };
    mock::json(
        json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}], "usage": {"total_tokens": 1000}}),
    )
}

fn answer(prompt: &str, behaviour: Behaviour) -> Value {
    if let Some((_, rest)) = prompt.split_once("Remember this number: ") {
        json!({"number": rest[..rest.find('.').unwrap()].parse::<u32>().unwrap()})
    } else if prompt.contains("\n# Thread: ") {
        read(prompt, behaviour)
    } else if prompt.contains("\n# Case 1\n") {
        judge(prompt, behaviour)
    } else {
        json!({"searches": [OTHER_WORDS]})
    }
}

fn read(prompt: &str, behaviour: Behaviour) -> Value {
    let numbered =
        |line: &'_ str| Some((line.strip_prefix('[')?.split_once("] ")?.0.parse::<usize>().ok()?, line.to_owned()));
    let lines: Vec<(usize, String)> = prompt.lines().filter_map(numbered).collect();
    let holding = |phrases: &[&str]| -> Vec<usize> {
        lines
            .iter()
            .filter(|(_, line)| phrases.iter().any(|phrase| line.contains(phrase)))
            .map(|(number, _)| *number)
            .collect()
    };
    let (fix, evidence) = match behaviour {
        Behaviour::Foolish => (vec![4], vec![lines.last().unwrap().0]),
        Behaviour::NamesWhatDoesNotExist => (vec![lines.last().unwrap().0 + 1], holding(&CONFIRMATIONS)),
        _ => (holding(&FIXES), holding(&CONFIRMATIONS)),
    };
    let outcome = if evidence.is_empty() { "suggested" } else { "confirmed" };
    json!({"problems": [{"start": 1, "error": [], "tried": holding(&["larger stack"]), "cause": [], "fix": fix, "evidence": evidence, "outcome": outcome}]})
}

fn judge(prompt: &str, behaviour: Behaviour) -> Value {
    let (_, text) = prompt.split_once("\n# The question\n").unwrap();
    let mut parts = text.split("\n# Case ");
    let question = parts.next().unwrap().replace("Segment", "segment");
    let rate = |(position, case): (usize, &str)| {
        let is_same = SUBJECTS.iter().any(|subject| question.contains(subject) && case.contains(subject));
        let is_same = behaviour == Behaviour::Foolish || (is_same && behaviour != Behaviour::Dismissive);
        let number = position + if behaviour == Behaviour::NamesWhatDoesNotExist { 50 } else { 1 };
        json!({"case": number, "rating": if is_same { "same" } else { "no" }})
    };
    json!({"ratings": parts.enumerate().map(rate).collect::<Vec<_>>()})
}

fn stream(content: &str) -> Response {
    let event = |letter: char| format!("data: {}\n\n", json!({"choices": [{"delta": {"content": letter}}]}));
    ([("content-type", "text/event-stream")], content.chars().map(event).collect::<String>()).into_response()
}

fn trickle() -> Response {
    let spaces = futures_util::stream::unfold((), |()| async {
        tokio::time::sleep(Duration::from_millis(100)).await;
        Some((Ok::<_, Infallible>(" "), ()))
    });
    Body::from_stream(spaces).into_response()
}
