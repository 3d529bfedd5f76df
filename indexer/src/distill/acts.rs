//! What a sentence does in a conversation.

use std::sync::LazyLock;

use seenit_kb::{
    pattern::{Regex, built_in, data_file},
    text::head,
};
use serde::Deserialize;

const RULE_FILE: &str = include_str!("../../data/acts.toml");
const SENTENCE_BYTES: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Says that it works now.
    Succeeds,
    /// Says that it still does not.
    Fails,
    Thanks,
    /// Asks for information or a diagnostic step.
    Requests,
    Advises,
    /// Tells what the writer did about it.
    TellsMethod,
    StatesCause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Acts(u32);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFile {
    cue: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    act: Act,
    patterns: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    #[cfg_attr(not(test), expect(dead_code))]
    examples: Vec<String>,
    #[serde(default)]
    #[cfg_attr(not(test), expect(dead_code))]
    counterexamples: Vec<String>,
}

struct Cue {
    act: Act,
    pattern: Regex,
    unless: Option<Regex>,
}

static CUES: LazyLock<Vec<Cue>> = LazyLock::new(|| {
    let whole_words = |patterns: &[String]| built_in(&format!(r"(?:^| )(?:{})(?: |$)", patterns.join("|")));
    let compile = |rule: Rule| Cue {
        act: rule.act,
        pattern: whole_words(&rule.patterns),
        unless: (!rule.unless.is_empty()).then(|| whole_words(&rule.unless)),
    };
    data_file::<RuleFile>(RULE_FILE).cue.into_iter().map(compile).collect()
});

impl Acts {
    pub fn of(sentence: &str) -> Self {
        let words = normal_form(head(sentence, SENTENCE_BYTES));
        let holds = |cue: &&Cue| {
            cue.pattern.is_match(&words) && !cue.unless.as_ref().is_some_and(|unless| unless.is_match(&words))
        };
        CUES.iter().filter(holds).map(|cue| Self(1 << cue.act as u32)).collect()
    }

    pub fn has(self, act: Act) -> bool {
        self.0 & (1 << act as u32) != 0
    }

    pub fn any(self, acts: &[Act]) -> bool {
        acts.iter().any(|&act| self.has(act))
    }
}

impl FromIterator<Self> for Acts {
    fn from_iter<I: IntoIterator<Item = Self>>(acts: I) -> Self {
        Self(acts.into_iter().fold(0, |all, acts| all | acts.0))
    }
}

/// Lower case, without apostrophes, and with one space between words. Of punctuation, `,` and `?` stay as words.
fn normal_form(sentence: &str) -> String {
    let mut words = String::with_capacity(sentence.len());
    for c in sentence.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_alphanumeric() || c == '_' {
            words.extend(c.to_lowercase());
            continue;
        }
        if !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
        if matches!(c, ',' | '?') {
            words.extend([c, ' ']);
        }
    }
    words.truncate(words.trim_end().len());
    words
}

#[test]
fn examples_hold() {
    for rule in data_file::<RuleFile>(RULE_FILE).cue {
        for example in &rule.examples {
            assert!(Acts::of(example).has(rule.act), "not {:?}: {example}", rule.act);
        }
        for example in &rule.counterexamples {
            assert!(!Acts::of(example).has(rule.act), "{:?}: {example}", rule.act);
        }
    }
}
