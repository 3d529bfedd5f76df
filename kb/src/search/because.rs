//! Says in words why a case was found.

use super::{
    query::Query,
    rank::{Ranked, Signal},
    tokenizer::spellings,
};
use crate::text::{head, shorten};

const SHOWN_WORDS: usize = 6;
const SHOWN_FRAMES: usize = 3;

pub fn reasons(query: &Query<'_>, found: &Ranked) -> Vec<String> {
    let comparison = &found.comparison;
    let mut reasons = Vec::new();
    if comparison.same_error > 0.0 {
        reasons.push("the same error".to_owned());
    } else if comparison.same_weak_error {
        reasons.push("the same line, which many unrelated failures print".to_owned());
    } else if comparison.similar_error > 0.5 {
        reasons.push("a similar error, but not the same".to_owned());
    }
    if comparison.alignment > 0.2 {
        let frames: Vec<_> = comparison.shared_frames.iter().take(SHOWN_FRAMES).map(|name| shorten(name, 60)).collect();
        reasons.push(format!("the stack runs through {}", frames.join(", ")));
    }
    if comparison.same_error == 0.0 && comparison.alignment <= 0.2 {
        reasons.extend(shared_words(query, found));
    }
    if found.features.get(Signal::OtherError) > 0.0 && comparison.similar_error <= 0.5 {
        reasons.push("its error is another".to_owned());
    }
    reasons
}

fn shared_words(query: &Query<'_>, found: &Ranked) -> Option<String> {
    let spellings = spellings(head(&query.reading.text, 8 * 1024));
    let mut words: Vec<&str> = Vec::new();
    for &word in found.shared_words.iter().filter_map(|term| spellings.get(term)) {
        if words.len() < SHOWN_WORDS && word.len() <= 40 && word.contains(char::is_alphabetic) && !words.contains(&word)
        {
            words.push(word);
        }
    }
    (!words.is_empty()).then(|| format!("shared words: {}", words.join(", ")))
}
