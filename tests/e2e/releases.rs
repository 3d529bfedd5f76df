//! Whatever a release stored opens whole in every later one.
//!
//! `tests/bases` holds a database of each released format, which that release wrote, and the ids, outcomes and fixes
//! that it exported. Add a base for each new format, and never change the existing ones.

use std::{fs, io, path::Path};

use flate2::read::GzDecoder;

use crate::{
    sandbox::{KNOWN_ERROR, Sandbox, thread},
    survival::ReadOnlyUser,
};

const FORMATS: [&str; 5] = ["format-4", "format-5", "format-6", "format-7", "format-8"];

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bases").join(name)).unwrap()
}

fn database(base: &str) -> Vec<u8> {
    let mut database = Vec::new();
    io::copy(&mut GzDecoder::new(&fixture(&format!("{base}.db.gz"))[..]), &mut database).unwrap();
    database
}

fn with_base(base: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    // The bases grow older, and their questions must not expire.
    sandbox.write("kb/seenit.db", database(base)).write("seenit.toml", "keep_questions_days = 60000");
    sandbox
}

#[track_caller]
fn assert_has_its_cases(sandbox: &Sandbox, base: &str) {
    let cases = sandbox.export();
    let line = |case: &serde_json::Value| format!("{} {} {}\n", case["id"], case["outcome"], case["fix"]["text"]);
    let expected = String::from_utf8(fixture(&format!("{base}.cases"))).unwrap();
    assert_eq!(cases.iter().map(line).collect::<String>(), expected, "{base}");
}

#[test]
fn a_base_of_each_release_opens_whole() {
    for base in FORMATS {
        let sandbox = with_base(base);
        assert_has_its_cases(&sandbox, base);
        sandbox.run("status").ok().prints("forum (public)").prints("tickets (staff)");
        sandbox.pipe("ask", KNOWN_ERROR).ok().prints("HDF5 moves on Monday").prints("module load hdf5");
        sandbox.run("log").ok().prints("web, by owner");
        sandbox.run("review").ok().prints("1 not this");
        sandbox.write("again.jsonl", thread("erased", "Back", &["Here again."]));
        sandbox.run("index again.jsonl --source tickets").ok().prints("erased earlier");
    }
}

#[test]
fn what_staff_did_in_an_earlier_release_is_in_the_history_and_can_be_undone() {
    for base in FORMATS {
        let sandbox = with_base(base);
        let changes = sandbox.run("changes --json").ok().json_lines();
        assert!(changes.iter().any(|change| change["action"] == "pin_notice"), "{base}");
        assert!(sandbox.export().iter().any(|case| case["corrected"].is_string()), "{base}");
        for change in changes {
            assert!(change["action"] == "pin_notice" || change["cases"][0].is_string(), "{change}");
            sandbox.run(&format!("curate undo --change {}", change["id"])).ok();
        }
        assert!(sandbox.export().iter().all(|case| case["corrected"].is_null() && case["retired"].is_null()), "{base}");
        sandbox.run("notice list").ok().prints("No notice");
    }
}

#[test]
fn a_backup_of_each_release_can_be_restored() {
    for base in FORMATS {
        let sandbox = Sandbox::new();
        sandbox.write("backup", database(base)).run("restore backup").ok();
        assert_has_its_cases(&sandbox, base);
    }
}

/// In format 4, a helper's posts of one day shared an id, so the stored correction alone does not say which was meant.
#[test]
fn corrections_of_format_4_keep_the_posts_and_case_ids_that_staff_saw() {
    assert_has_its_cases(&with_base("format-4-by-day"), "format-4-by-day");
}

#[test]
fn an_older_base_is_searched_by_a_user_who_cannot_upgrade_it() {
    let sandbox = with_base("format-4");
    let user = ReadOnlyUser::new(&sandbox);
    user.run("ask --no-starter").ok().prints("module load hdf5").warns("older seenit");
    user.run("curate retire --source forum --yes").exits(2).warns("older seenit");
    assert!(fs::read(sandbox.path("kb/seenit.db")).unwrap() == database("format-4"));
}
