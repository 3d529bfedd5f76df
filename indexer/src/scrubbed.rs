//! Reads the notices that pipermail puts in place of the parts that it has "scrubbed" from a mail.
//!
//! It stores such a part as a file of its own. That happens to attachments, but also to a body in HTML or without a charset.
//!
//! ```text
//! An embedded and charset-unspecified text was scrubbed...
//! Name: not available
//! URL: <https://lists.example.org/pipermail/hpc/attachments/20090329/643dfdd8/attachment.pl>
//! ```

use std::ops::Range;

use seenit_logs::patterns;

patterns! {
    NOTICE = r"(?m)^(?:-+ next part -+ *\n)?An? (?<what>[\w -]+) was scrubbed\.\.\. *\n(?<fields>(?:[A-Z][a-z]+: .*\n){0,5}?)U(?:RL|rl) ?: *\n?<?(?<link>[^\s>]+) ?>? *$";
    NAME_FIELD = r"(?m)^Name: (.+)$";
    /// Mailman makes these paths of a date, a hash and a name with few kinds of character.
    STORED_PATH = r"/(attachments/\w+/\w+/[\w-][\w.-]*)$";
}

pub struct ScrubbedPart<'a> {
    pub kind: ScrubbedKind<'a>,
    /// The bytes of its notice within the body.
    pub notice: Range<usize>,
    link: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScrubbedKind<'a> {
    Text,
    Html,
    /// An attached file with this name.
    File(&'a str),
    Other,
}

impl ScrubbedPart<'_> {
    /// Returns where the part is within the list's archive. Anybody can write a notice, so its host is not trusted.
    pub fn path(&self) -> Option<&str> {
        Some(STORED_PATH.captures(self.link)?.get(1)?.as_str())
    }
}

pub fn parts_of(body: &str) -> Vec<ScrubbedPart<'_>> {
    if !body.contains("was scrubbed...") {
        return Vec::new();
    }
    let mut parts = Vec::new();
    for notice in NOTICE.captures_iter(body) {
        let (_, [what, fields, link]) = notice.extract();
        let name = NAME_FIELD.captures(fields).and_then(|field| field.get(1)).map(|name| name.as_str().trim());
        let kind = match name.filter(|name| *name != "not available") {
            Some(name) => ScrubbedKind::File(name),
            None if what.starts_with("HTML") => ScrubbedKind::Html,
            None if what.ends_with(" text") => ScrubbedKind::Text,
            None => ScrubbedKind::Other,
        };
        parts.push(ScrubbedPart { kind, notice: notice.get_match().range(), link });
    }
    parts
}

/// Returns whether nothing but such notices is left of a mail.
pub fn is_lost(body: &str) -> bool {
    body.contains("was scrubbed...") && NOTICE.replace_all(body, "").trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notices_are_told_apart_and_lead_only_into_the_archive() {
        let body = "An HTML attachment was scrubbed...\nURL: <http://other.example/x/attachments/20240301/ab12/attachment.html>\n\
                    -------------- next part --------------\nA non-text attachment was scrubbed...\nName: run.log\nType: text/x-log\n\
                    Size: 9 bytes\nDesc: not available\nUrl : http://lists.example/attachments/../../admin/run.log";
        let parts = parts_of(body);
        let found: Vec<_> = parts.iter().map(|part| (part.kind, part.path())).collect();
        let html = (ScrubbedKind::Html, Some("attachments/20240301/ab12/attachment.html"));
        assert_eq!(found, [html, (ScrubbedKind::File("run.log"), None)]);
        assert!(is_lost(body) && is_lost(&body.replace('\n', "  \n")));
        assert!(!is_lost(&format!("See the log.\n{body}")));
    }
}
