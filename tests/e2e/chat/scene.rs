//! `seenit serve` connected to a stand-in, and people to talk to it.

use std::process::Command;

use serde_json::Value;

use super::{
    discord, slack,
    standin::{ASKER, AUTO, Act, BOT, FORUM, HELPER, HELPERS, PUBLIC, Protocol, SHADOW, STAFF, Said, Standin, values},
};
pub use crate::sandbox::assert_holds;
use crate::{
    sandbox::{HISTORY, Sandbox, thread},
    server::{SERVE, Server, wait},
};

/// The error of the one private case.
pub const PRIVATE_ERROR: &str = "error: licence daemon rejected the checkout";

pub struct Scene {
    pub sandbox: Sandbox,
    pub standin: Standin,
    bot: Option<Server>,
    _runtime: tokio::runtime::Runtime,
}

impl Scene {
    pub fn running(protocol: &'static dyn Protocol) -> Self {
        let mut scene = Self::new(protocol, 100);
        scene.start();
        scene
    }

    pub fn new(protocol: &'static dyn Protocol, questions_per_minute: usize) -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let (sandbox, standin) = (Sandbox::new(), Standin::start(protocol, &runtime));
        let (name, table) = protocol.configuration(&standin.url);
        let solvers = format!("solvers = ['{}{HELPERS}']", if name == "slack" { "S" } else { "" });
        let channels = [
            (PUBLIC, "public", "mention"),
            (STAFF, "staff", "mention"),
            (AUTO, "public", "auto"),
            (SHADOW, "public", "shadow"),
        ];
        let channels = channels
            .map(|(id, audience, mode)| format!("{id} = {{ audience = '{audience}', mode = '{mode}', {solvers} }}"))
            .join("\n");
        let configuration = format!(
            "starter = false\n[{name}]\n{table}\ndirect.staff = ['{HELPER}']\nlimits.questions_per_minute = {questions_per_minute}\n\
             [{name}.channels]\n{channels}\n{FORUM} = {{ audience = 'public', solved_tag = 'solved' }}"
        );
        let private = thread("9", "No licence", &[PRIVATE_ERROR, "You need to restart flexd.", "That worked."]);
        sandbox.write("seenit.toml", configuration).write("signing-secret", format!("{}\n", slack::SIGNING_SECRET));
        sandbox.write("forum.jsonl", HISTORY).run("index forum.jsonl --source forum --public").ok();
        sandbox.write("tickets.jsonl", private).run("index tickets.jsonl --source tickets").ok();
        Self { sandbox, standin, bot: None, _runtime: runtime }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.envs([
            ("DISCORD_TOKEN", discord::TOKEN),
            ("SLACK_BOT_TOKEN", slack::BOT_TOKEN),
            ("SLACK_APP_TOKEN", slack::APP_TOKEN),
        ]);
        command
    }

    pub fn start(&mut self) {
        self.bot = Some(Server::spawn(&self.sandbox, &mut self.command(SERVE)));
        let ready = self.wait("a connection", || {
            self.output()
                .lines()
                .find(|line| line.contains("connected") || line.ends_with("/events"))
                .map(str::to_owned)
        });
        self.standin.world().events_url = ready.split_once("listening on ").map(|(_, url)| url.to_owned());
    }

    pub fn kill(&mut self) {
        self.bot = None;
    }

    pub fn terminate(&mut self) -> bool {
        self.bot.take().unwrap().terminate()
    }

    pub fn output(&self) -> String {
        std::fs::read_to_string(self.sandbox.path("serve.log")).unwrap_or_default()
    }

    #[track_caller]
    pub fn wait<T>(&self, what: &str, found: impl Fn() -> Option<T>) -> T {
        wait(found)
            .unwrap_or_else(|| panic!("waited in vain for {what}\n{}{:?}", self.output(), self.standin.world().refused))
    }

    /// A message that is not sent yet.
    pub fn draft(&self, channel: &str, text: &str) -> Said {
        Said {
            id: self.standin.new_id(),
            channel: channel.to_owned(),
            author: ASKER.to_owned(),
            text: text.to_owned(),
            ..Said::default()
        }
    }

    pub fn draft_under(&self, opening: &Said, author: &str, text: &str) -> Said {
        Said { thread: Some(opening.id.clone()), author: author.to_owned(), ..self.draft(&opening.channel, text) }
    }

    pub fn file(&self, name: &str, media_type: &str, content: impl AsRef<[u8]>) -> [String; 3] {
        self.standin.world().files.insert(name.to_owned(), content.as_ref().to_vec());
        [name.to_owned(), media_type.to_owned(), format!("{}/files/{name}", self.standin.url)]
    }

    /// Puts a message in the history without the bot hearing of it.
    pub fn store(&self, said: Said) -> Said {
        self.standin.world().threads.extend(said.thread.clone());
        self.standin.world().messages.push(said.clone());
        said
    }

    pub fn say(&self, said: Said) -> Said {
        self.standin.protocol.deliver(&self.standin, &self.store(said.clone()));
        said
    }

    /// Mentions the bot, and gives the reply as JSON text.
    pub fn ask(&self, said: Said) -> String {
        let before = self.replies().len();
        self.say(Said { mentions_bot: true, ..said });
        self.reply(before).body.to_string()
    }

    pub fn replies(&self) -> Vec<Said> {
        self.standin.world().messages.iter().filter(|said| said.author == BOT).cloned().collect()
    }

    pub fn reply(&self, position: usize) -> Said {
        self.wait("a reply", || self.replies().get(position).cloned())
    }

    /// Does something, and gives the private response.
    pub fn act(&self, person: &str, channel: &str, act: Act) -> Value {
        let before = self.standin.world().private.len();
        self.standin.protocol.interact(&self.standin, person, channel, act);
        self.wait("a private response", || self.standin.world().private.get(before).cloned())
    }

    /// What `seenit log` says about a message, once that is decided: "action: reason".
    pub fn decision(&self, said: &Said) -> String {
        self.wait("a decision", || {
            let log = self.sandbox.run("log --json").ok().out;
            let entry = log
                .lines()
                .map(|line| serde_json::from_str::<Value>(line).unwrap())
                .find(|entry| entry["origin"]["message"] == *said.id)?;
            Some(format!("{}: {}", entry["action"].as_str()?, entry["reason"].as_str()?))
        })
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.wait("every acknowledgement", || self.standin.world().unacknowledged.is_empty().then_some(()));
        }
        self.kill();
        assert!(
            std::thread::panicking() || self.standin.world().refused.is_empty(),
            "{:?}",
            self.standin.world().refused
        );
    }
}

/// The id of the first button whose id starts with `kind`.
pub fn button(body: &Value, kind: &str) -> String {
    let ids = ["custom_id", "action_id"].into_iter().flat_map(|name| values(body, name)).filter_map(Value::as_str);
    ids.into_iter().find(|id| id.starts_with(kind)).unwrap_or_else(|| panic!("no {kind} button in {body}")).to_owned()
}
