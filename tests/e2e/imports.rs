//! Old archives and odd exports come in whole, and `index` says what it could not get.

use axum::response::IntoResponse;
use serde_json::json;

use crate::{
    mock::{Mock, status},
    sandbox::{KNOWN_ERROR, Sandbox, assert_holds},
};

fn mail(number: usize, subject: &str, headers: &str, body: &str) -> String {
    format!(
        "From p{number} at example.org  Sun Apr 24 14:0{number}:00 2005\nFrom: p{number} at example.org (Person{number})\n\
         Subject: {subject}\nMessage-ID: <{number}@example.org>\n{headers}\n{body}\n\n"
    )
}

fn notice(what: &str, name: &str) -> String {
    format!("An {what} was scrubbed...\nURL: <https://old.example/pipermail/users/attachments/20050424/ab12/{name}>")
}

fn lost_question() -> String {
    mail(1, "Help", "", &notice("embedded and charset-unspecified text", "attachment.pl"))
}

#[test]
fn a_scrubbed_question_is_recovered_from_a_reply_and_the_others_are_counted() {
    let reply = format!("Person1 wrote:\n> It stops:\n> {KNOWN_ERROR}\n\nRun module load hdf5/1.10 first.");
    let mails = [
        lost_question(),
        mail(2, "Re: Help", "In-Reply-To: <1@example.org>\n", &reply),
        mail(3, "Alone", "", &notice("HTML attachment", "attachment.html")),
        mail(4, "Dashes", "", "-- \nMy build stops, and I do not see why."),
        mail(5, "Caveat", "", "Disclaimer: I am new here.\n\nWhere is my quota shown?"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("list.mbox", mails.concat());
    sandbox
        .run("index list.mbox")
        .ok()
        .prints("Recovered 1 question")
        .prints("No problem text in 1 case")
        .omits("No date");
    let problem = &sandbox.ask(KNOWN_ERROR)["matches"][0]["problem"];
    assert_eq!((&problem["author"], &problem["recovered"]), (&json!("Person1"), &json!(true)));
    sandbox.run(&format!("show {}", sandbox.case_of("1@example.org"))).ok().prints("as a reply quotes it");
    sandbox.run(&format!("show {}", sandbox.case_of("4@example.org"))).ok().prints("My build stops");
}

#[test]
fn a_live_archive_gives_the_scrubbed_bodies_and_a_page_for_each_mail() {
    let mbox = lost_question() + &mail(3, "[users] Mesh", "", &notice("HTML attachment", "attachment.html"));
    let files = mbox.clone();
    let archive = Mock::start(move |call| {
        match call.path.as_str() {
        "/users/" => r#"<a href="2005-April.txt">1 KB</a> thread.html"#.into_response(),
        "/users/2005-April.txt" => files.clone().into_response(),
        "/users/2005-April/date.html" => {
            "<A HREF=\"000007.html\">Help\n</A><A HREF=\"000008.html\">Spam\n</A><A HREF=\"000009.html\">[users] Mesh\n</A>".into_response()
        }
        "/users/attachments/20050424/ab12/attachment.pl" => KNOWN_ERROR.into_response(),
        "/users/attachments/20050424/ab12/attachment.html" => {
            "<tt>\n&lt;div&gt;Is&nbsp;1&nbsp;&amp;lt;&nbsp;2?&lt;/div&gt;<br>\n&lt;div&gt;Tell&nbsp;me.&lt;/div&gt;\n</tt>".into_response()
        }
        _ => status(404),
    }
    });
    let sandbox = Sandbox::new();
    sandbox.run(&format!("source add {}/users/ --name list", archive.url)).ok();
    sandbox.run("sync").ok();
    // The files lack what the sync has found, and must not take it away.
    sandbox.write("list.mbox", mbox).run("index list.mbox --source list").ok().prints("2 unchanged");
    let cases = sandbox.export();
    assert_holds(&cases[0], &["libhdf5", "2005-April/000007.html"]);
    assert_holds(&cases[1], &[r"Is 1 < 2?\nTell me.", "2005-April/000009.html"]);
}

#[test]
fn mails_and_tickets_get_their_links() {
    let sandbox = Sandbox::new();
    let archived = mail(2, "Other", "Archived-At: <https://lists.example/m/\n 2>\n", "It hangs.");
    sandbox
        .write("2005-April.txt", lost_question() + &archived)
        .write("tickets.csv", "Id,Summary,Description\nHPC 7,Dies,It dies.\n");
    let links = |arguments: &str| {
        sandbox.run(&format!("index {arguments}")).ok().omits("No link");
        sandbox.export().iter().map(|case| case["url"].as_str().unwrap().to_owned()).collect::<Vec<_>>().join(" ")
    };
    assert_holds(
        links("2005-April.txt --base-url https://l.example/users"),
        &["https://l.example/users/2005-April/thread.html"],
    );
    assert_holds(
        links("2005-April.txt --link https://l.example/{id}"),
        &["https://l.example/1%40example.org", "https://lists.example/m/2"],
    );
    sandbox.run("index tickets.csv --base-url https://help.example").ok().warns("--link").prints("No link in 1 case");
    assert_holds(links("tickets.csv --link https://help.example/t/{id}"), &["https://help.example/t/HPC%207"]);
}

#[test]
fn posts_that_share_an_html_id_all_arrive() {
    let post =
        |name: &str, text: &str| format!("<div class=post id=row1><b>{name}</b><i>1 March 2024</i><p>{text}</p></div>");
    let posts = post("ann", KNOWN_ERROR)
        + &post("bob", "Run module load hdf5/1.10 first.")
        + &post("ann", "That fixed it, thanks.");
    let sandbox = Sandbox::new();
    sandbox.write("seenit.toml", "[[pages]]\npost = '.post'\nbody = 'p'\nauthor = 'b'\ndate = 'i'");
    sandbox
        .write("t.html", format!("<html><body><h1>Stops</h1>{posts}"))
        .run("index t.html")
        .ok()
        .prints("3 posts")
        .prints("1 confirmed");
}

#[test]
fn a_graphql_export_of_discussions_is_read_with_its_replies_and_its_answer() {
    let reply = json!({"id": "c2", "author": {"login": "bob"}, "bodyText": "Run module load hdf5/1.10 first."});
    let comment =
        json!({"id": "c1", "author": null, "bodyText": "Which version?", "replies": {"nodes": [reply, null]}});
    let discussion = json!({
        "title": "Stops", "url": "https://github.com/lab/solver/discussions/4", "author": {"login": "ann"}, "bodyText": KNOWN_ERROR,
        "labels": {"nodes": [{"name": "io"}]}, "answer": {"id": "c2"},
        "comments": {"edges": [{"node": comment}], "pageInfo": {"hasNextPage": true}},
    });
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.json",
        json!({"data": {"repository": {"discussions": {"edges": [{"node": discussion}]}}}}).to_string(),
    );
    sandbox.run("index d.json").ok().warns("only the first page").prints("3 posts");
    let case = &sandbox.export()[0];
    assert_eq!([&case["thread"], &case["outcome"], &case["fix"]["author"]], ["lab/solver#4", "accepted", "bob"]);
}

#[test]
fn only_markdown_that_is_an_article_is_accepted() {
    let dump = "ann | 2024-03-01 09:00:00 UTC | #1\n\nWhy is it black?\n\n-------------------------\n\nbob | 2024-03-01 10:00:00 UTC | #2\n\nNo idea.";
    for (text, outcome) in [
        (dump, "unresolved"),
        ("# Black\n\n**ann** commented on 1 March\n\nWhy?\n\n**bob** commented on 2 March\n\nNo idea.", "suggested"),
        ("Some notes on the meeting.", "suggested"),
        (
            "# Solver\n\nIt solves.\n\n## Building\n\nRun make.\n\n## Usage\n\nRun it.\n\n## Credits\n\nMany.",
            "suggested",
        ),
        ("# Disk is full\n\nDelete the old checkpoints.", "accepted"),
        ("---\ndate: 2024-03-02\ncreated: 2024-03-01\n---\nDelete the old checkpoints.", "accepted"),
        ("It is full.\n\n## Fix\n\nDelete the old checkpoints.", "accepted"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.md", text).run("index a.md").ok();
        assert_eq!(sandbox.export()[0]["outcome"], outcome, "{text}");
    }
}

#[test]
fn a_run_that_imports_nothing_fails_and_sums_up_its_causes() {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        sandbox.write(&format!("site/{number}.html"), "<html><body>A page</body></html>");
    }
    let run = sandbox.run("index site").exits(2).warns("nothing was imported").prints("Skipped 40 files");
    assert_holds(run.out.replace('\n', " "), &["--format docs"]);
    assert_eq!(run.err.lines().count(), 4, "{}", run.err);
}

#[test]
fn an_article_that_replaces_a_built_in_one_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.md", "---\nid: alphafold-gpu-memory\n---\n# Ours\n\nAsk the desk.")
        .run("index a.md")
        .ok()
        .prints("alphafold-gpu-memory");
}
