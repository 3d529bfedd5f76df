//! Reads a user guide that was made with MkDocs or Sphinx, as it was built or from its sources.
//!
//! A page becomes one thread, and each of its sections, FAQ entries and known issues one post. The post's first line is its
//! heading, and its link leads to that place on the page. The distiller makes one case of each.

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
    /// What a generator adds to a guide, and the pages that tell of the past. Those quote errors that are long gone.
    NO_GUIDANCE = r"(?i)(?:^|/)(?:_\w+/|(?:genindex(?:-\w+)?|py-modindex|search|404|print_page|licen[sc]e|authors|change-?log|changes|(?:release[-_]?notes|announce)(?:/.*)?)(?:\.\w+|/|/index\.html)?$)";
}

/// Returns whether the page at this path within a guide is worth reading.
pub fn gives_guidance(path: &str) -> bool {
    !NO_GUIDANCE.is_match(path)
}
