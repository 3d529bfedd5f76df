//! Reads a user guide that was made with MkDocs or Sphinx, as it was built or from its sources.
//!
//! A page becomes one thread, and each of its sections, FAQ entries and known issues one post. The post's first line is its
//! heading, and its link leads to that place on the page. The distiller makes one case of each.

mod exclusions;
mod folder;
mod html;
mod markdown;
mod page;
mod restructured;

pub use folder::{GuideFolder, PageFile};
pub use html::read as read_html;
pub use page::Page;
use seenit_logs::patterns;

patterns! {
    /// The pages that tell of the past, and so quote errors that are long gone, and a generator's own folders.
    HISTORY = r"(?i)(?:^|/)(?:_\w+/|(?:change-?log|release[-_]?notes)(?:[./]|$))";
    /// Deeper in a guide, such a page may be about a program's licence server or about searching for modules.
    ABOUT_GUIDE = r"(?i)^(?:about/)?(?:genindex(?:-\w+)?|py-modindex|search|404|print_page|licen[sc]e|authors|changes|announce/.*)(?:\.\w+|/|/index\.html)?$";
}

/// Returns whether the page at this path within a guide is worth reading.
pub fn gives_guidance(path: &str) -> bool {
    !HISTORY.is_match(path) && !ABOUT_GUIDE.is_match(path)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_page_on_a_programs_licence_is_guidance() {
        let paths = ["matlab/license/", "modules/search.html", "about/license.md", "search.html", "dev/changelog.rst"];
        assert_eq!(paths.map(super::gives_guidance), [true, true, false, false, false]);
    }
}
