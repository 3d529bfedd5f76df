use serde_json::{Value, json};

use crate::sandbox::{KNOWN_ERROR, Run, Sandbox, UNKNOWN_ERROR, thread};

#[test]
fn the_readme_example_is_answered_before_anything_is_indexed() {
    let sandbox = Sandbox::new();
    sandbox.write("job.log", include_str!("../../examples/mpirun.log"));
    Run::of(sandbox.command("ask job.log").env_remove("SEENIT_KB"), "")
        .ok()
        .prints("Seen before")
        .prints("MPI_Type_contiguous");
    assert!(!sandbox.path(".local").exists(), "asking creates nothing");
}

#[test]
fn the_same_error_from_another_host_gets_the_fix_and_its_confirmation() {
    let sandbox = Sandbox::with_history();
    let answer = sandbox.ask(KNOWN_ERROR);
    let best = &answer["matches"][0];
    assert_eq!(
        (&answer["verdict"], &best["thread"], &best["outcome"]),
        (&json!("match"), &json!("101"), &json!("confirmed"))
    );
    assert_eq!((&best["fix"]["post"], &best["evidence"]["post"]), (&json!(1), &json!(2)));
    let page = sandbox.pipe("ask", KNOWN_ERROR).ok();
    let parts = [
        "confirmed",
        "2024-03-01",
        "     module load hdf5/1.10\n",
        "that worked",
        "Yours",
        "Theirs",
        "example.org/t/101",
    ];
    parts.into_iter().fold(page, Run::prints);
    sandbox.run(&format!("show {}", best["id"].as_str().unwrap())).ok().prints("It runs on the login node");
}

#[test]
fn another_library_is_no_match() {
    assert_ne!(
        Sandbox::with_history().ask(&KNOWN_ERROR.replace("libhdf5.so.103", "libfftw3.so.3"))["verdict"],
        "match"
    );
}

#[test]
fn an_unknown_error_gets_nothing_and_exit_status_one() {
    let sandbox = Sandbox::with_history();
    let answer = sandbox.pipe("ask --json", UNKNOWN_ERROR).exits(1).json();
    assert_eq!((&answer["verdict"], &answer["matches"]), (&json!("none"), &json!([])));
    let listed = sandbox.pipe("ask --json --all", UNKNOWN_ERROR).exits(1).json();
    assert!(listed["verdict"] == "none" && listed["matches"][0].is_object());
}

#[test]
fn a_symptom_in_other_words_finds_the_unresolved_case_and_its_next_step() {
    let sandbox = Sandbox::with_history();
    sandbox
        .run("search job stuck with nodes in two racks")
        .ok()
        .prints("unresolved")
        .prints("stack trace of one hung rank");
}

#[test]
fn names_are_found_whole_and_by_their_parts_and_nothing_is_query_syntax() {
    let sandbox = Sandbox::with_history();
    let body = "I set I_MPI_FABRICS and pmi_proxy dies in _ZN5grids6solver20multigridRelaxation12apply_stencilEv";
    sandbox.write("more.jsonl", thread("7", "", &[body])).run("index more.jsonl").ok();
    for words in [
        "I_MPI_FABRICS",
        "fabrics",
        "proxy",
        "stencil",
        body.rsplit(' ').next().unwrap(),
        "title:( NOT \"pmi_proxy* ^2",
    ] {
        assert_eq!(
            sandbox.run(&format!("search --json --all --no-starter {words}")).json()["matches"][0]["thread"],
            "7",
            "{words}"
        );
    }
}

#[test]
fn a_batch_is_answered_line_by_line_under_its_ids() {
    let batch = format!("{}\n{}\n", json!({"id": "a", "text": KNOWN_ERROR}), json!({"id": 2, "text": ""}));
    let out = Sandbox::with_history().pipe("ask --batch - --json", batch).ok().out;
    let answers = out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(
        answers.map(|answer| json!([answer["id"], answer["verdict"]])).collect::<Vec<_>>(),
        [json!(["a", "match"]), json!([2, "none"])]
    );
}

#[test]
fn prose_is_wrapped_commands_are_not_and_threads_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    let command = format!("mpirun {}./app", "--mca btl self ".repeat(8));
    let fix = format!("Try \x1b[2Jthis, {}\n\n{command}", "which is a rather long piece of advice, ".repeat(4));
    sandbox.write("t.jsonl", thread("1", "Dies\x1b]0;x\x07", &[KNOWN_ERROR, &fix])).run("index t.jsonl").ok();
    let page = Run::of(sandbox.command("ask").env("COLUMNS", "60"), KNOWN_ERROR).prints(&command).out;
    assert!(
        page.lines().all(|line| line.chars().count() <= 60 || line.contains(&command)) && !page.contains('\x1b'),
        "{page}"
    );
    let coloured = |extra| Run::of(sandbox.command("ask").env("CLICOLOR_FORCE", "1").env(extra, "1"), KNOWN_ERROR).out;
    assert!(
        coloured("X").contains("\x1b[1m")
            && !coloured("X").contains("\x1b[2J")
            && !coloured("NO_COLOR").contains('\x1b')
    );
}

#[test]
fn signatures_need_no_base() {
    let sandbox = Sandbox::new();
    let found = sandbox.pipe("signatures --json", format!("starting\n{KNOWN_ERROR}\n{KNOWN_ERROR}\n")).ok().json();
    let first = &found["signatures"][0];
    assert_eq!(json!([first["line"], first["count"], first["weak"], first["kind"]]), json!([2, 2, false, "error"]));
    assert_eq!(sandbox.pipe("signatures --each-line", "pid 12\n\nat 0x7f\r\n").ok().out, "pid <*>\n\nat <*>\n");
    sandbox.pipe("signatures --json", "step 1\nstep 2\nall done\n").exits(1).prints("\"signatures\":[]");
}

/// Threads with one error, a month apart, each with its fix or none.
fn reports(fixes: &[Option<&str>]) -> Sandbox {
    let lines = fixes.iter().zip(1..).map(|(fix, month)| {
        let post = |author, day, body: &str| json!({"author": author, "created": format!("2024-{month:02}-{day:02}"), "body": body});
        let mut posts = vec![post("asker", 1, &format!("With Open MPI 1.4.2:\n{KNOWN_ERROR}"))];
        posts.extend(fix.iter().flat_map(|fix| [post("helper", 2, fix), post("asker", 3, "That worked, thanks!")]));
        format!("{}\n", json!({"id": month, "title": "Will not start", "posts": posts}))
    });
    let sandbox = Sandbox::new();
    sandbox.write("t.jsonl", lines.collect::<String>()).run("index t.jsonl").ok();
    sandbox
}

#[test]
fn one_problems_cases_are_grouped_with_each_distinct_fix_solved_and_newer_first() {
    let sandbox = reports(&[
        Some("Try loading the hdf5 module."),
        Some("Use static linking."),
        Some("Try loading the hdf5 module first."),
        None,
    ]);
    let question = format!("With Open MPI 4.1.4:\n{KNOWN_ERROR}");
    let found = sandbox.pipe("ask --json --no-starter --limit 9", &question).json()["matches"].take();
    let column = |name| found.as_array().unwrap().iter().map(|one| one[name].as_str().unwrap()).collect::<Vec<_>>();
    assert_eq!((column("thread"), column("group")), (vec!["3", "2", "1", "4"], vec![column("id")[0]; 4]));
    let page =
        sandbox.pipe("ask --no-starter", &question).prints("seen 4 times, last in April 2024").prints("static linking");
    assert!(!page.prints("that was Open MPI 1.4.2, you run 4.1.4").out.contains("\n3. "));
}

#[test]
fn a_weak_signature_alone_is_never_a_match() {
    let (sandbox, log) =
        (Sandbox::new(), "mpirun noticed that process rank 1 on node n01 exited on signal 11 (Segmentation fault).");
    sandbox.write("t.jsonl", thread("1", log, &[log])).run("index t.jsonl").ok();
    sandbox.pipe("ask --explain", log).prints("may be related").prints("many unrelated failures print");
}

#[test]
fn replay_knows_only_what_came_before() {
    let report = reports(&[None, Some("Try loading the hdf5 module."), None]).run("replay --json").ok().json();
    assert_eq!(json!([report["asked"], report["thresholds"][0]["would_speak"]]), json!([3, 1]));
    assert_eq!(json!([report["sample"][0]["thread"], report["sample"][0]["answer"]["thread"]]), json!(["3", "2"]));
}

#[test]
fn a_stock_phrase_under_different_errors_is_no_match() {
    let log =
        |part: &str| format!("error: {part}_setup rejected the input\nerror: consult the troubleshooting chapter");
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.jsonl",
        ('a'..='n').map(|id| thread(&id.to_string(), "", &[&log(&format!("part{id}"))])).collect::<String>(),
    );
    sandbox.run("index t.jsonl").ok();
    assert_ne!(sandbox.ask(&log("other"))["verdict"], "match");
    assert_eq!(sandbox.ask(&log("partc"))["verdict"], "match");
}
