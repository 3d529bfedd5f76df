//! A real server with a tiny model, which `tests/model-server/run` starts. Whatever that model says must do no harm.

use super::{DOUBTFUL, Site};

#[test]
#[ignore = "needs a model server: run tests/model-server/run"]
fn real_model_server_with_a_useless_model_changes_nothing() {
    let site = Site::with_threads(&["1", "2"]);
    let [url, name] = ["MODEL_URL", "MODEL_NAME"].map(|variable| std::env::var(variable).unwrap());
    let table = format!(
        "starter = false\n[model]\nurl = '{url}'\nname = '{name}'\naudience = 'staff'\n\
         calls_at_once = 1\nreply_tokens = 60\njudge_seconds.terminal = 200\n"
    );
    let cases = site.sandbox.export();
    let answer = site.sandbox.pipe("ask --json --no-model", DOUBTFUL).answer();

    site.sandbox.write("seenit.toml", &table);
    site.sandbox.run("doctor").exits(2).prints("of 6 built-in").prints("of 2 built-in");
    assert_eq!(site.sandbox.pipe("ask --json", DOUBTFUL).warns("too weak").answer(), answer);

    site.sandbox.write("seenit.toml", format!("{table}trial = false"));
    assert_eq!(site.refine("")["unusable"], 2);
    assert_eq!(site.sandbox.pipe("ask --json", DOUBTFUL).warns("has not judged").answer(), answer);
    assert_eq!(site.sandbox.export(), cases);
}
