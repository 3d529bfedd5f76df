//! Tests `index` with the exports and dumps of other systems, packed or not: Stack Exchange, Slack, GitHub, CSV, saved
//! pages and Maildir.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::sandbox::{HISTORY, Sandbox, assert_holds, gzip};

const ERROR: &str = "fatal error: stack of the solver is exhausted";

fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn tar_gz(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    archive.append_data(&mut header, name, bytes).unwrap();
    gzip(archive.into_inner().unwrap())
}

fn bytes(value: Value) -> Vec<u8> {
    value.to_string().into()
}

#[test]
fn archives_are_read_within_limits() {
    let sandbox = Sandbox::new();
    let nested = |depth| (0..depth).fold(HISTORY.as_bytes().to_vec(), |inner, _| zip(&[("inner", inner)]));
    sandbox.write("two.tgz", tar_gz("in/export.zip", &nested(1))).run("index two.tgz").ok().prints("2 new");
    sandbox.write("four.zip", nested(4)).run("index four.zip").exits(2).warns("nested more than 3 deep");
    // Gzip members can be joined, so this unpacks to 300 MiB of spaces after the history.
    let bomb = [gzip(HISTORY), gzip(format!("{}\n", " ".repeat(1 << 20))).repeat(300)].concat();
    sandbox.write("bomb.gz", gzip(bomb)).run("index bomb.gz").exits(2).warns("200 times its size");
}

#[test]
fn a_dump_is_put_together_and_a_duplicate_shows_the_originals_fix() {
    let posts = format!(
        r#"<posts>
<row Id="1" PostTypeId="1" AcceptedAnswerId="3" Title="Solver dies" Body="It stops at once." OwnerUserId="5" />
<row Id="2" PostTypeId="1" Title="No result" Body="&lt;pre&gt;{ERROR}&lt;/pre&gt;" OwnerUserId="7" />
<row Id="3" PostTypeId="2" ParentId="1" OwnerUserId="6" ContentLicense="CC BY-SA 4.0" Body="Run:&lt;pre&gt;if true; then&#xA;  ulimit -s unlimited&#xA;fi&lt;/pre&gt;" />
</posts>"#
    );
    let links = "<postlinks>\n<row Id=\"9\" PostId=\"2\" RelatedPostId=\"1\" LinkTypeId=\"3\" />\n</postlinks>";
    let users = "<users>\n<row Id=\"6\" DisplayName=\"helper\" />\n</users>";
    let sandbox = Sandbox::new();
    let dump = zip(&[("PostLinks.xml", links.into()), ("Posts.xml", posts.into()), ("Users.xml", users.into())]);
    sandbox.write("qa.example.org.zip", dump).run("index qa.example.org.zip").ok().prints("2 new");
    let answer = sandbox.ask(ERROR);
    let case = &answer["matches"][0];
    let fix = &case["fix"];
    assert_eq!([&answer["verdict"], &case["title"], &case["outcome"]], ["match", "Solver dies", "accepted"]);
    assert_eq!(
        [&fix["author"], &fix["url"], &fix["licence"]],
        ["helper", "https://qa.example.org/a/3", "CC BY-SA 4.0"]
    );
    assert_holds(fix["text"].as_str().unwrap(), &["if true; then\n  ulimit -s unlimited\nfi"]);
}

#[test]
fn a_slack_export_joins_days_drops_bots_and_keeps_private_channels_from_the_public() {
    let message =
        |ts, user, text| json!({"type": "message", "ts": ts, "thread_ts": "1700000000.1", "user": user, "text": text});
    let bot =
        json!({"type": "message", "ts": "1700000001.1", "thread_ts": "1700000000.1", "bot_id": "B1", "text": "Noted"});
    let channel = |name| bytes(json!([{"id": name, "name": name, "members": [], "created": 1}]));
    let export = zip(&[
        ("help/2023-11-14.json", bytes(json!([message("1700000000.1", "U1", ERROR), bot]))),
        (
            "help/2023-11-15.json",
            bytes(json!([message("1700090000.1", "U2", "Run `make &amp;&amp; make check` again.")])),
        ),
        ("admins/2023-11-14.json", bytes(json!([message("1700000000.1", "U2", "The tape robot jams")]))),
        ("channels.json", channel("help")),
        ("groups.json", channel("admins")),
        ("users.json", bytes(json!([{"id": "U2", "profile": {"display_name": "helper"}}]))),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("export.zip", export).run("index export.zip --source chat --public").ok().prints("2 new");
    let case = &sandbox.ask(ERROR)["matches"][0];
    assert_eq!([&case["fix"]["author"], &case["fix"]["text"]], ["helper", "Run `make && make check` again."]);
    assert_eq!(case["posts"]["end"], 2);
    sandbox.run("search tape robot").ok().prints("jams");
    sandbox.run("export --public").ok().prints("make check").omits("jams");
}

#[test]
fn github_issues_meet_their_comments_from_a_later_run() {
    let page = "https://code.example/lab/solver/issues/7";
    let issues = json!([
        {"number": 7, "title": "Solver dies", "body": ERROR, "html_url": page, "comments": 1,
         "user": {"login": "asker"}},
        {"number": 8, "title": "A patch", "body": "", "pull_request": {}},
    ]);
    let comments = json!([{
        "issue_url": page, "html_url": format!("{page}#issuecomment-1"), "user": {"login": "helper"},
        "body": "Try `ulimit -s unlimited` first.",
    }]);
    let sandbox = Sandbox::new();
    sandbox.write("a", bytes(issues)).run("index a").ok().prints("1 new");
    sandbox.write("b", bytes(comments)).run("index b").ok().prints("1 updated");
    sandbox.run("index a").ok().prints("1 unchanged");
    assert_eq!(sandbox.export()[0]["fix"]["url"], format!("{page}#issuecomment-1"));
    sandbox.write("in/hook", bytes(json!({"action": "opened"}))).run("index in").exits(2).prints("Skipped 1 file");
}

#[test]
fn a_table_gives_the_same_cases_however_it_was_saved() {
    let export = |table: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", table).run("index t.csv").ok().prints("2 new");
        sandbox.export()
    };
    let clean = export(
        "Key,Summary,Description,Created,Solution\n\
         1,Dies,\"It stops, at once\",2024-03-01,Raise the limit\n2,Slow,It crawls,2024-03-20,\n",
    );
    assert_eq!([&clean[0]["outcome"], &clean[1]["outcome"]], ["accepted", "unresolved"]);
    let spreadsheet = "Tickets of March;;;;\r\n;;;;\r\nKEY;summary ;Description;CREATED;Solution\r\n\
                       1;Dies;It stops, at once;01.03.2024;Raise the limit\r\n;;;;\r\n\
                       2;Slow;It crawls;20.03.2024;\r\n;Total;2;;\r\n";
    assert_eq!(export(spreadsheet), clean);
}

#[test]
fn an_unclear_table_names_its_cause_and_the_configuration_settles_it() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "Nr,Kopf,Date\n1,Dies,01/03/2024\n").run("index t.csv").exits(2).warns("[csv.columns]");
    let columns = "[csv.columns]\ntitle = 'Kopf'";
    sandbox.write("seenit.toml", columns).run("index t.csv").exits(2).warns("`01/03/2024` is ambiguous");
    sandbox.write("seenit.toml", format!("[csv]\ndates = 'day-first'\n{columns}")).run("index t.csv").ok();
    assert_eq!(sandbox.export()[0]["created"], "2024-03-01T00:00:00Z");
}

#[test]
fn another_forums_page_is_read_through_selectors() {
    let sandbox = Sandbox::new();
    let page = format!(
        "<html><title>Solver dies</title><li><b>asker</b><p>{ERROR}</p></li>\
         <li class=best><b>helper</b><p>Raise the limit.</p></li>"
    );
    sandbox.write("in/t.html", page).run("index in").exits(2).prints("Skipped 1 file");
    sandbox.write("seenit.toml", "[[pages]]\npost = 'li'\nbody = 'p'\nauthor = 'b'\naccepted = '.best'");
    sandbox.run("index in").ok().prints("1 accepted");
    assert_eq!(sandbox.export()[0]["fix"]["author"], "helper");
}

#[test]
fn a_maildir_is_read_with_its_folders_but_not_its_trash() {
    let mail =
        |id| format!("From: asker@example.org\nSubject: Matter{id}\nMessage-ID: <{id}@example.org>\n\nIt fails.\n");
    let sandbox = Sandbox::new();
    sandbox.write("m/cur/1:2,S", mail(1)).write("m/.Old/cur/2:2,S", mail(2)).write("m/.Trash/cur/3:2,S", mail(3));
    sandbox.write("m/new/4", mail(4)).run("index m").ok().prints("3 new");
}

#[test]
fn a_quote_that_swallows_rows_is_reported_and_the_other_rows_go_in() {
    let sandbox = Sandbox::new();
    let rows =
        ["T-1,first,fine", "T-2,second,\"It prints", "T-3,third,\"quoted\"", "T-4,fourth,\"two\nlines, one cell\""];
    sandbox.write("t.csv", format!("Issue key,Summary,Description\n{}\n", rows.join("\n")));
    sandbox.run("index t.csv").exits(2).warns("never closed").prints("2 new");
    sandbox.write("t.csv", format!("Issue key,Summary,Description\n{}\nT-3,third,plain\n", rows[1]));
    sandbox.run("index t.csv").exits(2).warns("never closed");
}

#[test]
fn a_solution_without_a_space_is_a_fix_unless_it_is_a_mere_word() {
    let sandbox = Sandbox::new();
    let solutions = ["https://example.org/gpus", "--mem=8G", "请重新登录后再提交作业", "Erledigt"];
    let rows: String =
        (1..).zip(solutions).map(|(id, solution)| format!("T-{id},It fails,See above,{solution}\n")).collect();
    sandbox.write("t.csv", format!("Issue key,Summary,Description,Solution\n{rows}")).run("index t.csv").ok();
    let fixes: Vec<_> = sandbox.export().iter().map(|case| case["fix"]["text"].as_str().map(str::to_owned)).collect();
    assert_eq!(fixes.into_iter().flatten().collect::<Vec<_>>(), solutions[..3]);
}

#[test]
fn old_line_ends_are_read_and_lost_letters_are_named() {
    let sandbox = Sandbox::new();
    let mail = "From: a@example.org\nSubject: It stops\nMessage-ID: <1@example.org>\n\nThe café solver stops.\n";
    for text in [mail.to_owned(), format!("From a Fri Mar  1 09:00:00 2024\n{mail}")] {
        sandbox.write("mail", text.replace('\n', "\r")).run("index mail").ok().omits("lost");
        assert_eq!(sandbox.export()[0]["problem"]["text"], "The café solver stops.");
        let latin1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        sandbox.write("mail", latin1).run("index mail").ok().warns("letters are lost");
    }
    sandbox.pipe("signatures", b"error: cannot open caf\xe9.nc").ok().warns("letters are lost");
}

#[test]
fn html_that_would_grow_without_bound_is_refused() {
    let sandbox = Sandbox::new();
    let open_tags: String = (0..300).map(|number| format!("<b id={number}>")).collect();
    let mail =
        format!("From: a@example.org\nSubject: x\nContent-Type: text/html\n\n<p>{open_tags}{}", "<p>y".repeat(9000));
    sandbox.write("a.eml", mail).run("index a.eml").ok();
    sandbox.run("export").ok().prints("leaves too many tags open");
}

#[test]
fn a_service_desks_export_hides_comments_that_do_not_say_who_may_read_them() {
    let sandbox = Sandbox::new();
    let issue = r#"{"key": "HELP-1", "fields": {"summary": "It stops", "description": "The solver stops.",
        "project": {"projectTypeKey": "service_desk"}, "comment": {"comments": [{"body": "Try module load zanzibar."}]}}}"#;
    sandbox.write("issue.json", issue).run("index issue.json --public").ok();
    sandbox.run("export").ok().prints("zanzibar");
    sandbox.run("export --public").ok().prints("The solver stops.").omits("zanzibar");
}
