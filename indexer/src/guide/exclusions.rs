//! Tells which sources a project keeps out of its site. They may be drafts, or meant for staff.

use regex::Regex;
use seenit_logs::patterns;

patterns! {
    /// `exclude_docs` or `draft_docs` in `mkdocs.yml`, with the lines that are indented under it.
    MKDOCS_SETTING = r"(?m)^(?:exclude|draft)_docs:(.*(?:\n[ \t].*|\n\r?$)*)";
    /// A list that `conf.py` assigns or adds to `exclude_patterns`.
    SPHINX_SETTING = r"(?m)^\s*exclude_patterns\b[^\[(\n]*[\[(]((?s:.*?))(?:\]\s*\)?|\))\s*(?:#.*)?$";
    PYTHON_STRING = r#"["']([^"'\n]+)["']"#;
}

#[derive(Default)]
pub struct Exclusions(Vec<Regex>);

impl Exclusions {
    /// These patterns are those of `.gitignore`. One that takes a file back in is ignored, which errs on the safe side.
    pub fn of_mkdocs(settings: &str) -> Self {
        let lines = MKDOCS_SETTING.captures_iter(settings).flat_map(|setting| setting.extract::<1>().1[0].lines());
        let globs = lines.map(|line| line.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']));
        Self(globs.filter(|glob| !glob.starts_with(['|', '>', '!', '#'])).filter_map(to_regex).collect())
    }

    pub fn of_sphinx(settings: &str) -> Self {
        let lists = SPHINX_SETTING.captures_iter(settings).map(|setting| setting.extract::<1>().1[0]);
        let globs = lists.flat_map(|list| PYTHON_STRING.captures_iter(list)).map(|string| format!("/{}", &string[1]));
        Self(globs.filter_map(|glob| to_regex(&glob)).collect())
    }

    pub fn cover(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| pattern.is_match(path))
    }
}

/// A glob without a slash before its end matches at any depth, and one that matches a folder covers all that is in it.
fn to_regex(glob: &str) -> Option<Regex> {
    let glob = Some(glob.trim_end_matches('/')).filter(|glob| !glob.is_empty())?;
    let start = if glob.contains('/') { "^" } else { "(?:^|/)" };
    let escaped = regex::escape(glob.trim_start_matches('/'));
    let pattern =
        escaped.replace(r"\*\*/", "(?:.+/)?").replace(r"\*\*", ".*").replace(r"\*", "[^/]*").replace(r"\?", "[^/]");
    Regex::new(&format!("{start}{}(?:/|$)", pattern.replace(r"\[", "[").replace(r"\]", "]"))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_project_leaves_out_is_covered() {
        let mkdocs = Exclusions::of_mkdocs(
            "exclude_docs: |\n  /staff/  # ours\n\n  *.draft.md\nnav:\n  - jobs.md\ndraft_docs: new.md\n",
        );
        let sphinx = Exclusions::of_sphinx(
            "exclude_patterns = [\n  'staff',\n  \"**/*.draft.md\",\n]\nexclude_patterns.append('new.md')\nx = ['jobs.md']\n",
        );
        for exclusions in [mkdocs, sphinx] {
            let covered = ["staff/keys.md", "a/b.draft.md", "new.md", "jobs.md", "a/staff/b.md"]
                .map(|path| exclusions.cover(path));
            assert_eq!(covered, [true, true, true, false, false]);
        }
    }
}
