use std::fs;

use crate::sandbox::{KNOWN_ERROR, Sandbox, thread};

#[test]
fn writers_and_readers_share_a_base() {
    let sandbox = Sandbox::with_history();
    std::thread::scope(|scope| {
        for writer in 0..3 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                let threads: String =
                    (0..40).map(|n| thread(&format!("{writer}-{n}"), "Slow", &["It is slow."])).collect();
                sandbox.write(&format!("{writer}.jsonl"), threads).run(&format!("index {writer}.jsonl")).ok();
            });
        }
        (0..3).for_each(|_| assert_eq!(sandbox.ask(KNOWN_ERROR)["verdict"], "match"));
    });
    assert_eq!(
        sandbox.run("search --json --all --no-starter --limit 500 slow").json()["matches"].as_array().unwrap().len(),
        120
    );
}

#[test]
fn a_missing_or_damaged_index_is_rebuilt() {
    let sandbox = Sandbox::with_history();
    let before = sandbox.ask(KNOWN_ERROR);
    fs::remove_dir_all(sandbox.path("kb/seenit.index")).unwrap();
    assert_eq!(sandbox.ask(KNOWN_ERROR), before);
    sandbox.write("kb/seenit.index/meta.json", "{");
    assert_eq!(sandbox.ask(KNOWN_ERROR), before);
}
