//! A site's user guide, from a folder and from its address.

use std::{
    collections::BTreeMap,
    fs,
    sync::{Arc, Mutex},
};

use axum::response::{Html, IntoResponse, Redirect, Response};
use serde_json::json;

use crate::{
    mock::{self, Call, Mock},
    sandbox::{KNOWN_ERROR, Sandbox, assert_holds},
    schedule::{PRIVATE_WORD, check_schedule},
};

const INDEX: &str = "index guide --format docs --base-url https://docs.example/hpc";

const MARKDOWN: &str = "---\ntags: [x]\n---\n# Jobs\n\nSubmit them with sbatch.\n\n## My job lacks `libhdf5`\n\n### Symptom\n\n\
    !!! failure \"Output\"\n    ```\n    ERROR\n    ```\n\n### Solution\n\nLoad the module first.\n\n## FAQ {#asked}\n\n\
    ??? question \"How long may a job run?\"\n\n    A job may run for two days.\n\n\
    ## Known issues\n\n- The debugger hangs on login nodes. Use a job.\n- Scratch is slow on Mondays. Wait for Tuesday.\n";

const RESTRUCTURED: &str = "====\nJobs\n====\n\nSubmit them with :command:`sbatch`.\n\n.. toctree::\n\n   other\n\n.. _lib:\n\n\
    My job lacks ``libhdf5``\n------------------------\n\nSymptom\n~~~~~~~\n\n.. code-block:: text\n   :caption: Output\n\n   ERROR\n\n\
    Solution\n~~~~~~~~\n\nLoad the :ref:`module <modules>` first.\n\nHow long may a job run?\n   For two whole days.\n";

const HTML: &str = "<html><body><nav>Home Storage Jobs</nav><div role=main><section id=jobs><h1>Jobs<a class=headerlink>¶</a></h1>\
    <p>Submit them with sbatch.</p><section id=lib><span id=old></span><h2>2.1. My job lacks <code>libhdf5</code></h2><pre>ERROR</pre>\
    <ul><li><p>Load the module first.</p></li></ul></section><h2 id=asked>FAQ</h2><details><summary>Longest run</summary><p>A job may run for two days.</p>\
    </details></section></div><footer>Built with a theme</footer></body></html>";

/// Indexes a guide of these `files`, and checks the title and the link of each result.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, content) in files {
        sandbox.write(&format!("guide/{name}"), content.replace("ERROR", KNOWN_ERROR));
    }
    sandbox.run(INDEX).ok();
    let line =
        |case: &serde_json::Value| format!("{} {}", case["title"].as_str().unwrap(), case["url"].as_str().unwrap());
    let results: Vec<_> =
        sandbox.export().iter().map(|case| line(case).replace("https://docs.example/hpc/", "")).collect();
    assert_eq!(results, expected);
    assert_eq!(sandbox.export().iter().filter(|case| case["signatures"] != json!([])).count(), 1);
    let best = &sandbox.ask(KNOWN_ERROR)["matches"][0];
    assert_eq!((&best["title"], &best["documentation"]), (&json!("My job lacks libhdf5"), &json!(true)));
    assert_holds(&best["fix"]["text"], &["Load the module first."]);
    assert!(!best["fix"]["text"].as_str().unwrap().contains("-\n"));
    sandbox
}

#[test]
fn each_section_question_and_known_issue_of_an_mkdocs_project_is_a_result() {
    let sandbox = check(
        &[
            ("mkdocs.yml", "docs_dir: pages"),
            ("README.md", "How to build this guide."),
            ("pages/use/jobs.md", MARKDOWN),
        ],
        &[
            "Jobs use/jobs/#jobs",
            "My job lacks libhdf5 use/jobs/#my-job-lacks-libhdf5",
            "How long may a job run? use/jobs/#asked",
            "The debugger hangs on login nodes use/jobs/#known-issues",
            "Scratch is slow on Mondays use/jobs/#known-issues",
        ],
    );
    sandbox.pipe("ask", KNOWN_ERROR).prints("documentation, not a confirmed fix");
}

#[test]
fn a_sphinx_project_and_a_built_site_are_read_too() {
    check(
        &[("source/conf.py", ""), ("source/jobs.rst", RESTRUCTURED), ("source/changelog.rst", RESTRUCTURED)],
        &[
            "Jobs jobs.html#jobs",
            "My job lacks libhdf5 jobs.html#my-job-lacks-libhdf5",
            "How long may a job run? jobs.html#my-job-lacks-libhdf5",
        ],
    );
    check(
        &[("searchindex.js", ""), ("jobs/index.html", HTML), ("genindex.html", HTML), ("_modules/a.html", HTML)],
        &["Jobs jobs/#jobs", "My job lacks libhdf5 jobs/#lib", "FAQ: Longest run jobs/#asked"],
    );
}

#[test]
fn a_page_that_is_gone_goes_and_a_section_keeps_its_id_when_it_moves() {
    let sandbox = Sandbox::new();
    let [quota, purge] = ["## Quota\n\nEach user has ten gigabytes.\n", "## Purge\n\nOld files go each month.\n"];
    sandbox.write("guide/a.md", format!("{quota}{purge}")).write("guide/b.md", quota).write("other/c.md", quota);
    sandbox.run("index other --format docs --base-url https://docs.example/hpc/other").ok();
    sandbox.run(INDEX).ok();
    let ids = || {
        sandbox
            .export()
            .into_iter()
            .map(|case| (case["url"].to_string(), case["id"].clone()))
            .collect::<BTreeMap<_, _>>()
    };
    let mut expected = ids();

    fs::remove_file(sandbox.path("guide/b.md")).unwrap();
    sandbox.write("guide/a.md", format!("{purge}{quota}")).run(INDEX).ok().prints("Removed 1 page");
    expected.retain(|url, _| !url.contains("/b/"));
    assert_eq!((ids(), expected.len()), (expected, 3));
}

#[test]
fn the_wrong_folder_does_not_empty_a_guide() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d", "e", "jobs/f"] {
        sandbox.write(&format!("guide/{name}.md"), "# Quota\n\nEach user has ten gigabytes.");
    }
    sandbox.run(INDEX).ok();
    let wrong = INDEX.replace("guide", "guide/jobs");
    sandbox.run(&wrong).exits(2).warns("--accept-removals");
    assert_eq!(sandbox.export().len(), 6);
    sandbox.run(&format!("{wrong} --accept-removals")).ok().prints("Removed 6 pages");
}

/// How a site lists its pages.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Listing {
    Mkdocs,
    Sphinx,
    Sitemap,
}

/// The text of each page, by its name.
type Pages = Arc<Mutex<BTreeMap<String, String>>>;

fn start_site(listing: Listing, elsewhere: &str) -> (Pages, Mock) {
    let names = ["a", "b", "c", "d", "moved"].map(|name| (name.to_owned(), format!("All about topic {name}.")));
    let pages = Pages::new(Mutex::new(
        names.into_iter().chain([("staff".to_owned(), format!("Ask for {PRIVATE_WORD} now."))]).collect(),
    ));
    let (served, elsewhere) = (Arc::clone(&pages), elsewhere.to_owned());
    (pages, Mock::start(move |call| respond(listing, &served.lock().unwrap(), &elsewhere, call)))
}

fn respond(listing: Listing, pages: &BTreeMap<String, String>, elsewhere: &str, call: &Call) -> Response {
    match (call.path.as_str(), listing) {
        ("/robots.txt", _) => "User-agent: *\nDisallow: /hpc/staff".into_response(),
        ("/hpc/moved.html", _) => Redirect::permanent(elsewhere).into_response(),
        ("/hpc/search/search_index.json", Listing::Mkdocs) => {
            let docs = pages
                .iter()
                .map(|(name, text)| json!({"location": format!("{name}.html#top"), "title": name, "text": text}));
            mock::json(
                json!({"docs": docs.chain([json!({"location": elsewhere, "title": "", "text": ""})]).collect::<Vec<_>>()}),
            )
        }
        ("/hpc/searchindex.js", Listing::Sphinx) => {
            format!("Search.setIndex({{docnames:{},terms:{}}})", json!(pages.keys().collect::<Vec<_>>()), json!(pages))
                .into_response()
        }
        ("/sitemap.xml", Listing::Sitemap) => {
            let entry = |name| format!("<url><loc>https://docs.example/hpc/{name}.html</loc></url>");
            (pages.keys().map(entry).collect::<String>() + "<url><loc>https://docs.example/news.html</loc></url>")
                .into_response()
        }
        (path, _) => match pages.get(path.trim_start_matches("/hpc/").trim_end_matches(".html")) {
            Some(text) => Html(format!(
                "<script src=\"_static/doctools.js\"></script><main><h1 id=top>Topic</h1><p>{text}</p></main>"
            ))
            .into_response(),
            None => mock::status(404),
        },
    }
}

#[test]
fn a_live_guide_follows_its_pages_and_stays_on_its_host() {
    for listing in [Listing::Mkdocs, Listing::Sphinx, Listing::Sitemap] {
        let elsewhere = Mock::start(|_| mock::status(200));
        let (pages, site) = start_site(listing, &elsewhere.url);
        let sandbox = Sandbox::new();
        sandbox
            .run(&format!("source add {}/hpc/b.html --set pause_ms=0", site.url))
            .ok()
            .prints("a user guide of 5 pages");
        sandbox.run("sync").ok().prints("4 new");
        assert_eq!(sandbox.export()[0]["url"], format!("{}/hpc/a.html#top", site.url));
        assert!(site.take_calls().iter().all(|call| !call.path.contains("staff") && !call.path.contains("news")));

        sandbox.run("sync").ok();
        assert!(site.take_calls().iter().all(|call| !call.path.ends_with(".html")), "{listing:?}");
        pages.lock().unwrap().remove("c");
        sandbox.run("sync").ok().prints("1 removed");
        assert!(elsewhere.take_calls().is_empty());
    }
}

#[test]
fn any_schedule_ends_equal_to_the_guide() {
    let elsewhere = Mock::start(|_| mock::status(200));
    let (pages, site) = start_site(Listing::Mkdocs, &elsewhere.url);
    // A refused `robots.txt` allows everything, as RFC 9309 has it, so it keeps nothing private.
    pages.lock().unwrap().remove("staff");
    let sandbox = Sandbox::new();
    let entry = format!(
        "[sources.guide]\nkind = 'docs'\nurl = '{}/hpc'\npause_ms = 0\naudience = 'public'\ntimeout_seconds = 30",
        site.url
    );
    check_schedule("docs", sandbox.write("seenit.toml", entry), &site, |random| {
        let name = random.char('b'..='g').to_string();
        let mut pages = pages.lock().unwrap();
        match random.usize(..3) {
            0 => pages.remove(&name),
            _ => pages.insert(name, format!("The limit is {} nodes.", random.usize(..1000))),
        };
    });
}
