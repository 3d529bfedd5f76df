//! Decides what an answer says about a case, and in which order, once for all surfaces.
//!
//! It reads as a colleague would put it: what to beware of, the cause, the fix, and why we believe it. A surface only
//! chooses the markup, and how much of each quote it has room for.

use seenit_kb::{
    answer::{LinePair, Match},
    case::{Case, Quote, Support},
};
use seenit_logs::text::{counted, one_line};

/// A case without a fix shows this many of the helpers' questions.
const MAX_ASKED: usize = 2;
/// A search lists a case for its words, and "0% sure" would read as if it were the wrong one.
const MIN_SHOWN_CONFIDENCE: f32 = 0.15;

/// Everything that stands between a case's status line and its link.
pub struct Presentation<'a> {
    /// What to know before following the fix. These go first, so that no limit on length can cut them off.
    pub caveats: Vec<Fact>,
    pub quotes: Vec<LabelledQuote<'a>>,
    /// Whom to ask at this site, why we believe the fix, and which line matched.
    pub grounds: Vec<Fact>,
    /// Why the case was found, and how sure that is.
    pub reasons: String,
}

/// One line with a short label, such as "Fixed in: 4.1.2".
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub label: &'static str,
    pub text: String,
    pub kind: FactKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    Warning,
    Plain,
    /// A line of a log.
    Code,
    /// An address that the site's configuration gives.
    Link,
}

pub struct LabelledQuote<'a> {
    /// The words that introduce it, such as "Fix, by somebody, 2024-03-01".
    pub label: String,
    pub quote: &'a Quote,
    pub role: QuoteRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuoteRole {
    Cause,
    Fix,
    /// A further part of the remedy, from another post.
    Also,
    /// What a helper asked for, in a case without a fix.
    Asked,
}

impl<'a> Presentation<'a> {
    pub fn of(matched: &'a Match) -> Self {
        let case = &matched.case;
        let differences: Vec<String> = matched.other_versions.iter().map(ToString::to_string).collect();
        let mut caveats = caveats(case);
        let mut reasons = matched.because.clone();
        if case.fix.is_some() && !differences.is_empty() {
            caveats.push(Fact::new("Versions", FactKind::Warning, &differences.join("; ")));
            reasons.retain(|reason| !differences.contains(reason));
        }
        let mut reasons = reasons.join("; ");
        if matched.confidence >= MIN_SHOWN_CONFIDENCE {
            reasons += &format!(" ({:.0}% sure)", 100.0 * matched.confidence);
        }
        let mut grounds = support(case.support.as_ref());
        grounds.extend(evidence(case));
        grounds.extend(matched.lines.iter().flat_map(matched_lines));
        Self { caveats, quotes: quotes(case), grounds, reasons }
    }
}

/// Returns the risks of a case's fix, and the version or the change that makes it unnecessary.
pub fn caveats(case: &Case) -> Vec<Fact> {
    let mut caveats = Vec::new();
    caveats
        .extend(case.held.map(|hold| Fact::new("Held", FactKind::Warning, &format!("in no answer, because {hold}"))));
    caveats.extend(case.warning().map(|warning| Fact::new("Careful", FactKind::Warning, &warning)));
    // A tracker's fix states both itself.
    if !case.is_fixed_by_tracker() {
        caveats.extend(case.fixed_in.iter().map(|version| Fact::new("Fixed in", FactKind::Plain, version)));
        caveats.extend(case.change.iter().map(|link| Fact::new("Change", FactKind::Plain, link)));
    }
    caveats
}

/// Returns the cause and the remedy of a case, or else what its helpers asked for.
pub fn quotes(case: &Case) -> Vec<LabelledQuote<'_>> {
    let labelled = |label: &str, role, quote| LabelledQuote { label: Quote::attribution(quote, label), quote, role };
    let mut quotes = Vec::new();
    quotes.extend(case.cause_beyond_fix().map(|cause| labelled("Cause", QuoteRole::Cause, cause)));
    let Some(fix) = &case.fix else {
        quotes.extend(case.asked.iter().take(MAX_ASKED).map(|asked| labelled("Asked", QuoteRole::Asked, asked)));
        return quotes;
    };
    let fix_label = match case.outcome.fix_label() {
        _ if case.is_fixed_by_tracker() => "Resolution",
        _ if case.is_documentation && case.corrected.is_none() => "Documentation",
        label => label,
    };
    quotes.push(labelled(fix_label, QuoteRole::Fix, fix));
    for part in &case.also {
        let is_by_asker = part.author.is_some() && part.author == case.problem.author;
        quotes.push(labelled(if is_by_asker { "What the asker did" } else { "Also" }, QuoteRole::Also, part));
    }
    quotes
}

/// Returns whom to ask at this site, if a case or an answer says so.
pub fn support(support: Option<&Support>) -> Vec<Fact> {
    let Some(support) = support else { return Vec::new() };
    let contact = support.contact.iter().map(|contact| Fact::new("Ask", FactKind::Plain, contact));
    contact.chain(support.docs.iter().map(|link| Fact::new("Docs", FactKind::Link, link))).collect()
}

fn evidence(case: &Case) -> Vec<Fact> {
    let mut grounds = Vec::new();
    if let Some(evidence) = case.evidence_beyond_fix() {
        grounds.push(Fact::new("Worked", FactKind::Plain, &format!("\"{}\"", evidence.text.trim())));
    }
    match case.tried.as_slice() {
        [] => {}
        [only] => grounds.push(Fact::new("No help", FactKind::Plain, &only.text)),
        [first, ..] => {
            let text = format!("({}) {}", counted(case.tried.len(), "attempt"), first.text);
            grounds.push(Fact::new("No help", FactKind::Plain, &text));
        }
    }
    grounds
}

/// Shows the line once if the two are alike, and otherwise both, so that the asker can compare them.
fn matched_lines(lines: &LinePair) -> Vec<Fact> {
    if are_alike(&lines.yours, &lines.theirs) {
        return vec![Fact::new("Matched", FactKind::Code, &lines.theirs)];
    }
    vec![Fact::new("Yours", FactKind::Code, &lines.yours), Fact::new("Theirs", FactKind::Code, &lines.theirs)]
}

/// Two lines are alike if one holds the other, apart from punctuation, letter case and paths.
fn are_alike(first: &str, second: &str) -> bool {
    let wording = |line: &str| {
        let words = line.split_whitespace().filter(|word| !word.contains('/'));
        let words: Vec<&str> = words.flat_map(|word| word.split(|c: char| !c.is_alphanumeric())).collect();
        format!(" {} ", one_line(&words.join(" ")).to_lowercase())
    };
    let (first, second) = (wording(first), wording(second));
    first.contains(&second) || second.contains(&first)
}

impl Fact {
    fn new(label: &'static str, kind: FactKind, text: &str) -> Self {
        Self { label, text: one_line(&text.replace("```", " ")), kind }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(yours: &str, theirs: &str) -> Vec<&'static str> {
        let lines = LinePair { yours: yours.to_owned(), theirs: theirs.to_owned() };
        matched_lines(&lines).iter().map(|fact| fact.label).collect()
    }

    #[test]
    fn a_line_is_shown_twice_only_if_there_is_something_to_compare() {
        assert_eq!(labels("./a.out: Error: no mesh found", "error: no mesh found."), ["Matched"]);
        assert_eq!(labels("no module named 'mesh'", "no module named 'meshio'"), ["Yours", "Theirs"]);
    }
}
