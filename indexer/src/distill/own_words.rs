//! Cuts a post down to its author's own words.
//!
//! A mail often repeats the whole conversation below a line of its own. Left in, a quoted "that worked" would be taken
//! for this author's. So quotations, greetings, signatures, footers and a mailing list's notices are set aside:
//!
//! ```text
//! Hi Ann,                        greeting
//! On Monday, Ann wrote:          attribution
//! > My job dies at start.        quotation
//! Try a larger segment:          own words
//! > options(segment = 64)        own words
//! Regards,                       sign-off
//! Bob, support desk              signature
//! ```
//!
//! A line that starts with `>` is not always a quotation, because R and other programs use that as their prompt. It is
//! one if an attribution introduces it, if it repeats an earlier post, or if it reads as prose. Lines that the
//! author presents as code are none.

use std::hash::BuildHasher;

use foldhash::{HashSet, fast::FixedState};
use seenit_logs::{
    patterns, reads_as_prose,
    text::{head, is_fence},
};

use super::sign_off::{self, POSTSCRIPT};

/// An automatic reply says that it is one within this many bytes of its start.
const AUTOMATIC_REPLY_BYTES: usize = 400;
/// A `From:` line starts a quoted message only if another mail header follows within this many lines.
const HEADER_LOOKAHEAD_LINES: usize = 4;

patterns! {
    /// A line that starts with `>`, `|` or `Name>`.
    QUOTE_MARK = r"^\s{0,4}(?:>|\| |\|$|[A-Z][A-Za-z]{1,9}> )";
    /// The end of "On Monday, Ann wrote:", in several languages. In any other, it has a time and an address.
    ATTRIBUTION = r"\d:\d\d\b.*<\S+(?:@| at )\S+> ?\S{0,12} ?:$|(?:\b(?:wrote|writes|schrieb.*|said)|crit|escribi.|scritto|kirjoitti)\s?:$|^\d{4}[/-]\d{1,2}[/-]\d{1,2}.*[>)]:$|^(?:Quoting|Zitat von) .*:$";
    /// The first line of an attribution that was wrapped, such as "On 1 March 2024, Ann".
    ATTRIBUTION_START = r"^(?:On|Am|Le|El|Il|At) .*\d";
    /// A rule such as "-----Original Message-----", or a `From:` header with an address.
    ORIGINAL_MESSAGE = r"^[-_ ]*(?i:original message|original appointment|forwarded message|reply message|message d'origine|mensaje original|urspr\S{1,2}ngliche nachricht)[-_ ]*$|^\*?(?:From|Von|De) ?:\*? .*(?:@| at |mailto)";
    /// A header that follows `From:` in a quoted message.
    MAIL_HEADER = r"^\*?(?:Sent|Date|To|Cc|Subject|Gesendet|Envoy.)\*? ?:";
    /// A single line that a mailing list, its archive or a mail program added.
    LIST_NOTICE = r"^-+ next part -+$|(?:attachment|text) was scrubbed\.\.\.$|^\[\[(?:alternative HTML|elided)|^(?:Name|Type|Size|Desc): .{0,60}$|^U(?:RL|rl) ?: <?http\S+attachment|^Sent from my |^Get Outlook for |^_{20,}$|^\S+ mailing list$|/mailman/listinfo/\S+$|^\S+ at \S+\.org$";
    /// The first line of a footer: the `--` before a signature, a legal notice, or how to unsubscribe.
    FOOTER_START = r"^-- ?$|^(?i:this (?:e-?mail|message|communication)\b.*\b(?:confidential|intended|privileged)|confidentiality notice|disclaimer:|the information (?:contained )?in this|you received this message because|to unsubscribe|view this message in context)";
    /// A line that only greets, such as "Hi all," or "Ann,".
    GREETING = r"^(?:(?i-u:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))\b[^.,:!?]{0,40}[.,:!]*|@?[A-Z][\w.-]+(?: [A-Z][\w.-]+)?,)$";
    /// A phrase of an out-of-office reply or another generated message.
    AUTOMATIC_REPLY = r"(?i:\b(?:i am|i'm|i will be) (?:currently )?(?:out of (?:the )?office|away from (?:the|my) office|on (?:annual |parental )?leave)|^\W*(?:automatic reply|auto-?reply)|this (?:is an? auto(?:matic|mated|-generated)|message has been automatically generated))";
}

/// A post, divided into what its author says and what they quote.
pub struct OwnWords {
    /// What the author says. It is empty for an automatic reply.
    pub text: String,
    /// What the post quotes of other posts.
    pub quoted: String,
}

/// The wording of a thread's earlier posts, by which a quotation is told from a program's prompt.
#[derive(Default)]
pub struct EarlierPosts<'a> {
    bodies: Vec<&'a str>,
    /// How many of the bodies are in `trigrams`. They are hashed on demand, because many threads quote nothing.
    hashed_count: usize,
    trigrams: HashSet<u64>,
}

impl OwnWords {
    /// Divides the body of a post that follows the `earlier` ones.
    pub fn of(body: &str, author: Option<&str>, earlier: &mut EarlierPosts<'_>) -> Self {
        let lines: Vec<&str> = body.lines().map(str::trim_end).collect();
        let SortedLines { mut kept, quoted } = SortedLines::of(&lines, earlier);
        if AUTOMATIC_REPLY.is_match(head(body, AUTOMATIC_REPLY_BYTES)) {
            kept.clear();
        }
        drop_greeting(&mut kept);
        if let Some(signature) = sign_off::find(&kept, author) {
            kept.drain(signature);
        }
        kept.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
        Self { text: kept.join("\n").trim_matches('\n').to_owned(), quoted: quoted.join("\n") }
    }
}

impl<'a> EarlierPosts<'a> {
    /// Stands for earlier posts whose words are not known.
    pub fn lost() -> Self {
        Self { bodies: vec![""], ..Self::default() }
    }

    pub fn push(&mut self, body: &'a str) {
        self.bodies.push(body);
    }

    fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    /// Tells whether more than half of the word trigrams of `lines` stand in earlier posts.
    fn contain_most_of(&mut self, lines: &[&str]) -> bool {
        for body in &self.bodies[self.hashed_count..] {
            self.trigrams.extend(word_trigrams(body));
        }
        self.hashed_count = self.bodies.len();
        let trigrams = word_trigrams(&lines.join(" "));
        let repeated = trigrams.iter().filter(|trigram| self.trigrams.contains(trigram)).count();
        2 * repeated > trigrams.len()
    }
}

/// What one line of a post is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineOwner {
    Author,
    Quoted,
    /// An attribution, a footer or a mailing list's notice.
    Nobody,
}

/// Returns the owner of each of the `lines` of a post that follows the `earlier` ones.
pub fn line_owners(lines: &[&str], earlier: &mut EarlierPosts<'_>) -> Vec<LineOwner> {
    let SortedLines { kept, quoted } = SortedLines::of(lines, earlier);
    // Two lines may have the same words, so they are told apart by where they stand in memory.
    let [kept, quoted] = [kept, quoted].map(|sorted| sorted.iter().map(|line| line.as_ptr()).collect::<HashSet<_>>());
    let owner = |line: &&str| match line.as_ptr() {
        start if kept.contains(&start) => LineOwner::Author,
        start if quoted.contains(&start) => LineOwner::Quoted,
        _ => LineOwner::Nobody,
    };
    lines.iter().map(owner).collect()
}

/// Returns the first attribution in a post, such as "On Monday, Ann wrote:", with the line before it in case it is wrapped.
pub fn attribution_in(body: &str) -> Option<String> {
    let lines: Vec<&str> = body.lines().map(str::trim_end).filter(|line| !QUOTE_MARK.is_match(line)).collect();
    let position = lines.iter().position(|line| ATTRIBUTION.is_match(line) || line.starts_with("From:"))?;
    let start = lines[..position].last().filter(|line| ATTRIBUTION_START.is_match(line)).unwrap_or(&"");
    Some(format!("{start} {}", lines[position]))
}

/// Returns quoted lines as their author wrote them: with one level of marks less, or without the headers before them.
pub fn unquoted(quoted: &str) -> String {
    let is_marked = quoted.lines().next().is_some_and(|line| QUOTE_MARK.is_match(line));
    let lines: Vec<&str> = if is_marked {
        quoted.lines().map_while(without_mark).collect()
    } else {
        quoted.lines().skip_while(|line| !line.is_empty()).collect()
    };
    lines.join("\n").trim_matches('\n').to_owned()
}

fn without_mark(line: &str) -> Option<&str> {
    let rest = &line[QUOTE_MARK.find(line)?.end()..];
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

/// Returns a hash of each run of three words. These stay the same when a quotation is marked and wrapped anew.
pub fn word_trigrams(text: &str) -> Vec<u64> {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.windows(3).map(|trigram| FixedState::default().hash_one(trigram)).collect()
}

/// The lines of a post, sorted into the author's and the quoted ones. Attributions, footers and notices are in neither.
#[derive(Default)]
struct SortedLines<'a> {
    kept: Vec<&'a str>,
    quoted: Vec<&'a str>,
}

impl<'a> SortedLines<'a> {
    fn of(lines: &[&'a str], earlier: &mut EarlierPosts<'_>) -> Self {
        let mut sorted = Self::default();
        let mut in_fence = false;
        let mut in_footer = false;
        let mut rest = lines;
        while let Some(&line) = rest.first() {
            let mut line_count = 1;
            if is_fence(line) {
                in_fence = !in_fence;
                sorted.kept.push(line);
            } else if in_fence {
                sorted.kept.push(line);
            } else if QUOTE_MARK.is_match(line) {
                line_count = rest.iter().take_while(|line| QUOTE_MARK.is_match(line)).count();
                sorted.add_marked_block(&rest[..line_count], earlier);
                // An author may go on below a quotation, so a footer ends at one.
                in_footer = false;
            } else if starts_unmarked_quotation(rest, earlier) {
                // Nothing shows where such a quotation ends, so it takes the rest of the post.
                sorted.quoted.extend(rest);
                sorted.drop_attribution_start();
                break;
            } else {
                let text = line.trim_start();
                // No footer opens a post. People write below a signature's dashes, and start with "Disclaimer: I am new".
                let opens_post =
                    !in_footer && sorted.quoted.is_empty() && sorted.kept.iter().all(|line| line.is_empty());
                in_footer = (in_footer || FOOTER_START.is_match(text)) && !POSTSCRIPT.is_match(text) && !opens_post;
                if !in_footer && text != "--" && !LIST_NOTICE.is_match(text) {
                    sorted.kept.push(line);
                }
            }
            rest = &rest[line_count..];
        }
        sorted
    }

    /// Adds consecutive lines with quote marks, which are either a quotation or commands typed at a prompt.
    fn add_marked_block(&mut self, block: &[&'a str], earlier: &mut EarlierPosts<'_>) {
        let had_attribution = self.drop_attribution();
        if had_attribution || (!self.presents_as_code(block) && is_quotation(block, earlier)) {
            self.quoted.extend(block);
            // The blank line keeps the author's words before and after the quotation in separate paragraphs.
            self.kept.push("");
        } else {
            self.kept.extend(block);
        }
    }

    /// Tells whether the author sets marked lines off as code, by indenting them or by leading up to them with a colon.
    /// Then they are the author's even if they repeat an earlier post, as corrected code mostly does.
    fn presents_as_code(&self, block: &[&str]) -> bool {
        let is_indented = block.iter().all(|line| line.starts_with("  "));
        let previous = self.kept.iter().rfind(|line| !line.is_empty());
        let is_introduced = previous.is_some_and(|line| line.ends_with(':') && line.contains(' '));
        (is_indented || is_introduced) && !block.iter().any(|line| is_marked_prose(line))
    }

    /// Takes "On Monday, Ann wrote:" off the end of the kept lines, and tells whether it was there.
    fn drop_attribution(&mut self) -> bool {
        let Some(last) = self.kept.iter().rposition(|line| !line.is_empty()) else { return false };
        if !ATTRIBUTION.is_match(self.kept[last]) {
            return false;
        }
        self.kept.truncate(last);
        self.drop_attribution_start();
        true
    }

    /// Takes the first line of a wrapped attribution off the end of the kept lines, if it is there.
    fn drop_attribution_start(&mut self) {
        if self.kept.last().is_some_and(|line| ATTRIBUTION_START.is_match(line)) {
            self.kept.pop();
        }
    }
}

/// Tells whether lines with quote marks and no attribution are a quotation. An opening post has nothing to quote.
fn is_quotation(block: &[&str], earlier: &mut EarlierPosts<'_>) -> bool {
    if earlier.is_empty() {
        return false;
    }
    let has_only_marks = block.iter().all(|line| line.trim_start_matches(['>', ' ']).is_empty());
    let has_list_notice = block.iter().any(|line| LIST_NOTICE.is_match(line.trim_start_matches(['>', '|', ' ', '\t'])));
    if has_only_marks || has_list_notice || earlier.contain_most_of(block) {
        return true;
    }
    // The quoted post may be missing from the thread, but nobody types prose at a prompt.
    block.first().is_some_and(|line| line.starts_with('>')) && block.iter().any(|line| is_marked_prose(line))
}

fn is_marked_prose(line: &str) -> bool {
    reads_as_prose(line.trim_start_matches(['>', '|', ' '])) || line.starts_with("> Quote")
}

/// Tells whether `lines` quote in Outlook's way, with a header or an attribution and then the earlier message unmarked.
fn starts_unmarked_quotation(lines: &[&str], earlier: &mut EarlierPosts<'_>) -> bool {
    if earlier.is_empty() {
        return false;
    }
    let Some((first, following)) = lines.split_first() else { return false };
    let first = first.trim();
    if ORIGINAL_MESSAGE.is_match(first) {
        let is_from_header = first.contains(':');
        if !is_from_header {
            return true;
        }
        return following.iter().take(HEADER_LOOKAHEAD_LINES).any(|line| MAIL_HEADER.is_match(line.trim_start()));
    }
    if !ATTRIBUTION.is_match(first) {
        return false;
    }
    let Some(next) = following.iter().find(|line| !line.is_empty()) else { return false };
    !QUOTE_MARK.is_match(next) && earlier.contain_most_of(following)
}

/// Removes the first line that is not blank, if it only greets.
fn drop_greeting(lines: &mut Vec<&str>) {
    let Some(first) = lines.iter().position(|line| !line.is_empty()) else { return };
    if GREETING.is_match(lines[first].trim()) {
        lines.drain(..=first);
    }
}
