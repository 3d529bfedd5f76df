//! Finds the pages of a guide in a folder, and the address that each has on the guide's site.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use seenit_kb::thread::Thread;
use seenit_logs::{input::Input, patterns};
use url::Url;
use walkdir::WalkDir;

use super::{exclusions::Exclusions, gives_guidance, html, markdown, restructured};
use crate::formats::{
    Diagnostic,
    reading::{decode_text, read_whole},
};

/// A generator leaves one of these in the folder of a site that it has built.
const SEARCH_INDEXES: [&str; 2] = ["searchindex.js", "search/search_index.json"];
/// Where a Sphinx project may keep its `conf.py`.
const SPHINX_FOLDERS: [&str; 6] = ["", "source", "docs", "doc", "docs/source", "doc/source"];

patterns! {
    // The two settings are read without a YAML parser, because most `mkdocs.yml` files have tags that only Python knows.
    DOCS_DIR = r#"(?m)^docs_dir: *['"]?([^'"\s#]+)"#;
    NO_DIRECTORY_URLS = r"(?mi)^use_directory_urls: *(?:false|no)\b";
}

pub struct GuideFolder {
    /// What tells the guide from others in its source: its address, or else its folder's name.
    pub name: String,
    pub pages: Vec<PageFile>,
    /// Whether `pages` are all that the guide has, so that any other is gone.
    pub is_complete: bool,
    has_address: bool,
}

pub struct PageFile {
    pub path: PathBuf,
    /// The id of its thread, which is its address if the guide has one.
    pub id: String,
    markup: Markup,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Markup {
    Html,
    Markdown,
    RestructuredText,
}

/// How the site names the page that is made from `jobs/arrays.md`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PageNames {
    /// It is `jobs/arrays/`.
    Folders,
    /// It is `jobs/arrays.html`.
    Files,
}

impl GuideFolder {
    /// `path` is a built site, a project, the folder with its sources, or one page. `address` is that of the site.
    pub fn open(path: &Path, address: Option<&Url>) -> std::io::Result<Self> {
        let path = if path.ends_with("mkdocs.yml") || path.ends_with("conf.py") {
            path.with_file_name(".")
        } else {
            path.to_owned()
        };
        let (root, page_names, exclusions) = locate(&path);
        let folder = if root.is_dir() { root.as_path() } else { root.parent().unwrap_or(&root) };
        let name = match address {
            Some(address) => format!("{}/", address.as_str().trim_end_matches("index.html").trim_end_matches('/')),
            None => format!("{}/", path.canonicalize()?.file_name().unwrap_or_default().to_string_lossy()),
        };
        let is_built = SEARCH_INDEXES.iter().chain(&["index.html"]).any(|sign| root.join(sign).is_file());
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut pages = Vec::new();
        for entry in WalkDir::new(&root).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let path = entry?.into_path();
            let relative = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let Some(markup) = Markup::of(&relative).filter(|_| path.is_file() && gives_guidance(&relative)) else {
                continue;
            };
            if (markup == Markup::Html || !is_built) && !exclusions.cover(&relative) {
                pages.push(PageFile {
                    id: format!("{name}{}", site_path(&relative, markup, page_names)),
                    path,
                    markup,
                });
            }
        }
        // Beside sources, a page in HTML is a template or an earlier build.
        if pages.iter().any(|page| page.markup != Markup::Html) {
            pages.retain(|page| page.markup != Markup::Html);
        }
        Ok(Self { name, pages, is_complete: root.is_dir(), has_address: address.is_some() })
    }

    /// Returns a page as a thread, or `None` if it has no text of its own.
    pub fn read(&self, file: &PageFile) -> Result<Option<Thread>, Diagnostic> {
        let bytes = read_whole(Input::open(File::open(&file.path)?).map_err(Diagnostic::unreadable)?)?;
        let page = match file.markup {
            Markup::Html => html::read(&bytes).map_err(Diagnostic::unreadable)?,
            _ if str::from_utf8(&bytes).is_err() => {
                return Err(Diagnostic::unreadable("it is not UTF-8. Save it as UTF-8"));
            }
            Markup::Markdown => markdown::read(&decode_text(&bytes).replace('\u{a0}', " ")),
            Markup::RestructuredText => restructured::read(&decode_text(&bytes)),
        };
        Ok(page.into_thread(&self.name, &file.id, Some(file.id.as_str()).filter(|_| self.has_address)))
    }
}

impl Markup {
    fn of(path: &str) -> Option<Self> {
        match path.trim_end_matches(".gz").rsplit_once('.')?.1.to_lowercase().as_str() {
            "html" | "htm" => Some(Self::Html),
            "md" | "markdown" => Some(Self::Markdown),
            "rst" => Some(Self::RestructuredText),
            _ => None,
        }
    }
}

/// Returns the folder that holds the pages, how the site names them, and which it leaves out.
fn locate(path: &Path) -> (PathBuf, PageNames, Exclusions) {
    if SEARCH_INDEXES.iter().any(|sign| path.join(sign).is_file()) {
        return (path.to_owned(), PageNames::Files, Exclusions::default());
    }
    let read = |file: PathBuf| Some(decode_text(&fs::read(file).ok()?));
    let own_settings = read(path.join("mkdocs.yml"));
    let settings = own_settings.clone().or_else(|| read(path.join("../mkdocs.yml")));
    if let Some(settings) = settings {
        let docs_dir = DOCS_DIR.captures(&settings).map_or("docs", |found| found.extract::<1>().1[0]);
        let root = if own_settings.is_some() { path.join(docs_dir) } else { path.to_owned() };
        return (
            root,
            if NO_DIRECTORY_URLS.is_match(&settings) { PageNames::Files } else { PageNames::Folders },
            Exclusions::of_mkdocs(&settings),
        );
    }
    match SPHINX_FOLDERS
        .iter()
        .map(|folder| path.join(folder))
        .find_map(|folder| Some((read(folder.join("conf.py"))?, folder)))
    {
        Some((settings, root)) => (root, PageNames::Files, Exclusions::of_sphinx(&settings)),
        None => (path.to_owned(), PageNames::Folders, Exclusions::default()),
    }
}

/// Returns the path of a page on the site, given that of its file within the guide.
fn site_path(file: &str, markup: Markup, page_names: PageNames) -> String {
    let file =
        file.trim_end_matches(".gz").replace('%', "%25").replace(' ', "%20").replace('#', "%23").replace('?', "%3F");
    let stem = file.rsplit_once('.').map_or(file.as_str(), |(stem, _)| stem);
    let (folder, name) = stem.split_at(stem.rfind('/').map_or(0, |slash| slash + 1));
    match (markup, name) {
        (_, "index") | (Markup::Markdown, "README") => folder.to_owned(),
        (Markup::Html, _) => file,
        (Markup::Markdown, _) if page_names == PageNames::Folders => format!("{stem}/"),
        _ => format!("{stem}.html"),
    }
}
