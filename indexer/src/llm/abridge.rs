//! Shortens people's text for a prompt, and masks its personal details.
//!
//! What is left out is chosen by position and by a few words of failure, and not by the log reader. A prompt then stays
//! the same when the reader improves, and so does the key under which its reply is cached.

use seenit_logs::{
    patterns,
    redact::mask_personal,
    text::{head, is_fence, short_line},
};

use super::prompt::estimate_tokens;

/// This stands for text that was left out.
pub const GAP: &str = "[…]";
/// Text is masked before it is cut, because half an address is not recognised. No more than this is looked at.
const MAX_MASKED_BYTES: usize = 8192;
/// Prose that is not wrapped has a whole paragraph on one line.
const MAX_LINE_CHARS: usize = 600;

patterns! {
    FAILURE = r"(?i-u:error|fail|fatal|abort|exception|denied|cannot|can't|could not|unable|undefined|not found|no such|fault|killed)";
}

/// Returns `text` on one line of at most `chars` characters, with personal details masked.
pub fn masked_line(text: &str, chars: usize) -> String {
    short_line(&mask_personal(head(text, MAX_MASKED_BYTES)), chars)
}

/// Returns what [`masked_line`] does, for `text` that follows `before`. Only a label such as "Tel." shows that a number
/// is personal, and it looks like the end of a sentence.
pub fn masked_after(before: &str, text: &str, chars: usize) -> String {
    let label = format!("{} ", before.split_whitespace().next_back().unwrap_or_default());
    let labelled = format!("{label}{}", head(text, MAX_MASKED_BYTES));
    masked_line(mask_personal(&labelled).strip_prefix(&label).unwrap_or(text), chars)
}

pub fn sounds_like_failure(line: &str) -> bool {
    FAILURE.is_match(line)
}

/// Says for each item whether it is kept, so that the `costs` of those that are stay within `budget`.
///
/// The `important` ones come first, with up to half of the budget. The rest goes to both ends in turn.
pub fn pick(costs: &[usize], budget: usize, important: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut is_kept = vec![false; costs.len()];
    let mut spent = 0;
    let mut keep_within = |index: usize, limit: usize| {
        let fits = is_kept[index] || spent + costs[index] <= limit;
        if fits && !is_kept[index] {
            spent += costs[index];
            is_kept[index] = true;
        }
        fits
    };
    for index in important.filter(|&index| index < costs.len()) {
        keep_within(index, budget.div_ceil(2));
    }
    let from_both_ends = (0..costs.len()).flat_map(|distance| [distance, costs.len() - 1 - distance]);
    for index in from_both_ends.take(costs.len()) {
        if !keep_within(index, budget) {
            break;
        }
    }
    is_kept
}

/// Returns the lines of `text` that fit in `tokens`, each behind a bar, so that none can pass for a heading of the prompt.
///
/// The lines that hold one of the `errors` are kept first, with the line after each.
pub fn excerpt(text: &str, errors: &[&str], tokens: usize) -> String {
    let mut lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_fence(line)).collect();
    lines.dedup();
    let costs: Vec<usize> = lines.iter().map(|line| estimate_tokens(head(line, MAX_LINE_CHARS)) + 2).collect();
    let holds = |line: &str, error: &str| line.contains(error) || (sounds_like_failure(line) && error.contains(line));
    let of_errors = errors.iter().filter_map(|error| lines.iter().position(|line| holds(line, error)));
    let of_failures = (0..lines.len()).filter(|&index| sounds_like_failure(lines[index]));
    let is_kept = pick(&costs, tokens, of_errors.flat_map(|index| [index, index + 1]).chain(of_failures));

    let mut excerpt = String::new();
    for (index, line) in lines.iter().enumerate() {
        if is_kept[index] {
            excerpt += &format!("| {}\n", masked_line(line, MAX_LINE_CHARS));
        } else if index == 0 {
            // One long line must not leave nothing at all. A character is at most one token.
            excerpt += &format!("| {}\n", masked_line(line, tokens));
        } else if is_kept[index - 1] {
            excerpt += &format!("| {GAP}\n");
        }
    }
    excerpt
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_both_ends_and_the_error_between_them() {
        let mut lines: Vec<String> = (0..200).map(|step| format!("step {step}")).collect();
        lines[100] = "mesh is inverted".to_owned();
        let excerpt = excerpt(&lines.join("\n"), &["mesh is inverted"], 35);
        assert_eq!(
            excerpt,
            "| step 0\n| step 1\n| […]\n| mesh is inverted\n| step 101\n| […]\n| step 198\n| step 199\n"
        );
    }

    #[test]
    fn an_address_is_masked_even_where_the_line_is_cut() {
        assert!(!masked_line("write to ann.lee@example.org please", 20).contains("ann.lee"));
    }
}
