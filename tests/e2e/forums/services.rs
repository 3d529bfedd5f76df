//! Serves the board through the API of each service that `seenit` can sync with. Each function answers only the
//! requests that the connector makes, and pages its lists as the real service does.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::board::{Board, BoardPost, BoardTopic};
use crate::{
    mock::{Call, json, status},
    sandbox::gzip,
};

pub struct ForumService {
    /// The source's `kind` in the configuration.
    pub kind: &'static str,
    /// The source's other keys.
    pub settings: &'static str,
    pub respond: fn(&Board, &Call) -> Response,
    /// The outcome of each case, which depends on whether the service can mark a solution.
    pub outcome: &'static str,
    /// How many of the newest topics a sync may fetch after a reply to the newest. It is more than one where the
    /// service does not tell what has changed.
    pub newest_fetched_again: usize,
}

const fn service(kind: &'static str, settings: &'static str, respond: fn(&Board, &Call) -> Response) -> ForumService {
    ForumService { kind, settings, respond, outcome: "confirmed", newest_fetched_again: 1 }
}

const REPOSITORY: &str = "repository = 'lab/solver'\ntoken = { file = 'token' }";
const CHANNEL: &str = "channel = '900'\ntoken = { file = 'token' }";

pub const DISCOURSE: ForumService = ForumService { outcome: "accepted", ..service("discourse", "", discourse) };
pub const GITHUB: ForumService = service("github", REPOSITORY, github);
pub const GITEA: ForumService = service("gitea", REPOSITORY, gitea);
pub const DISCUSSIONS: ForumService =
    ForumService { outcome: "accepted", ..service("github-discussions", REPOSITORY, discussions) };
pub const PIPERMAIL: ForumService = ForumService { newest_fetched_again: 2, ..service("pipermail", "", pipermail) };
pub const HYPERKITTY: ForumService = ForumService { newest_fetched_again: 2, ..service("hyperkitty", "", hyperkitty) };
pub const FEED: ForumService = ForumService { newest_fetched_again: 4, ..service("feed", "", feed) };
pub const DISCORD: ForumService = service("discord", CHANNEL, discord);
pub const SLACK: ForumService = ForumService { outcome: "accepted", ..service("slack", CHANNEL, slack) };

fn array_of<T>(items: &[T], to_json: impl Fn(&T) -> Value) -> Value {
    items.iter().map(to_json).collect()
}

fn discourse(board: &Board, call: &Call) -> Response {
    let post_json = |post: &BoardPost| {
        json!({"id": post.id, "post_number": post.id % 10 + 1, "username": post.author, "created_at": post.time,
               "cooked": format!("<p>{}</p>", post.text), "accepted_answer": post.is_solution})
    };
    match call.segments()[..] {
        ["latest"] => "<html>A forum</html>".into_response(),
        ["latest.json"] => {
            let (topics, next) = board.page(call.number("page"));
            let topics = array_of(&topics, |topic| json!({"id": topic.number, "bumped_at": topic.changed()}));
            json(json!({"topic_list": {"topics": topics, "more_topics_url": next.map(|page| page.to_string())}}))
        }
        ["t", file] => {
            let Some(topic) = board.show_number(file.trim_end_matches(".json")) else { return status(404) };
            // The last post is only listed by its id, and must be fetched by itself.
            let first_chunk = &topic.posts[..topic.posts.len() - 1];
            let post_ids = array_of(&topic.posts, |post| json!(post.id));
            let stream = json!({"posts": array_of(first_chunk, post_json), "stream": post_ids});
            json(json!({"id": topic.number, "title": topic.title, "slug": "solver", "post_stream": stream}))
        }
        ["t", number, "posts.json"] => {
            let mut posts = board.show_number(number).unwrap().posts;
            posts.retain(|post| call.number("post_ids[]") == Some(post.id));
            json(json!({"post_stream": {"posts": array_of(&posts, post_json)}}))
        }
        _ => status(404),
    }
}

fn github(board: &Board, call: &Call) -> Response {
    let post_json = |post: &BoardPost| {
        let url = format!("https://code.example/lab/solver/issues/{}#issuecomment-{}", post.id / 10, post.id);
        json!({"user": {"login": post.author}, "body": post.text, "created_at": post.time, "html_url": url})
    };
    match call.segments()[..] {
        _ if call.header("authorization") != "Bearer open-sesame" => status(401),
        ["repos", "lab", "solver"] => json(json!({"private": false})),
        ["repos", "lab", "solver", "issues"] => {
            let (topics, next) = board.page(call.number("page"));
            let link = next.map(|page| format!("<{}{}?page={page}>; rel=\"next\"", call.origin(), call.path));
            let issues = array_of(&topics, |topic| {
                let details = json!({"number": topic.number, "title": topic.title, "updated_at": topic.changed(), "pull_request": null});
                merged(post_json(&topic.posts[0]), details)
            });
            ([("link", link.unwrap_or_default())], json(issues)).into_response()
        }
        [.., number, "comments"] => json(array_of(&board.show_number(number).unwrap().posts[1..], post_json)),
        _ => status(404),
    }
}

fn gitea(board: &Board, call: &Call) -> Response {
    let mut call = call.clone();
    let Some(path) = call.path.strip_prefix("/api/v1").map(str::to_owned) else { return status(404) };
    if call.header("authorization") != "token open-sesame" {
        return status(401);
    }
    call.headers.insert("authorization", "Bearer open-sesame".parse().unwrap());
    let mut response = github(board, &Call { path, ..call });
    if let Some(link) = response.headers_mut().get_mut("link") {
        *link = link.to_str().unwrap().replace("/repos/", "/api/v1/repos/").parse().unwrap();
    }
    response
}

/// Returns one JSON object with the fields of both.
fn merged(mut object: Value, mut more: Value) -> Value {
    object.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    object
}

fn discussions(board: &Board, call: &Call) -> Response {
    let query = call.body["query"].as_str().unwrap();
    let digit_after = |marker| query.split_once(marker).map(|(_, rest)| rest.get(..1).unwrap());
    let post_json = |post: &BoardPost| {
        let url = format!("https://code.example/lab/solver/discussions/{}#discussioncomment-{}", post.id / 10, post.id);
        json!({"author": {"login": post.author}, "body": post.text, "createdAt": post.time, "url": url,
               "isAnswer": post.is_solution})
    };
    let repository = if let Some(number) = digit_after("discussion(number: ") {
        let Some(BoardTopic { number, title, posts }) = board.show_number(number) else {
            return json(json!({"data": {"repository": {"discussion": null}}}));
        };
        let answer = merged(post_json(&posts[1]), json!({"replies": {"nodes": array_of(&posts[2..], post_json)}}));
        let details = json!({"number": number, "title": title, "comments": {"nodes": [answer]}});
        json!({"discussion": merged(post_json(&posts[0]), details)})
    } else {
        let (topics, next) = board.page(digit_after("after: \"").map(|page| page.parse().unwrap()));
        let nodes = array_of(&topics, |topic| json!({"number": topic.number, "updatedAt": topic.changed()}));
        let more = json!({"hasNextPage": next.is_some(), "endCursor": next.map(|page| page.to_string())});
        json!({"discussions": {"nodes": nodes, "pageInfo": more}})
    };
    json(json!({"data": {"repository": repository}}))
}

/// Returns the day on which a topic was opened, in a `strftime` format.
fn month(topic: &BoardTopic, format: &str) -> String {
    topic.posts[0].time.strftime(format).to_string()
}

pub fn mbox(topic: &BoardTopic) -> String {
    let message = |BoardPost { id, author, time, text, .. }: &BoardPost| {
        let reply = if id % 10 == 0 { String::new() } else { format!("In-Reply-To: <{}@example.org>\n", id - 1) };
        format!(
            "From {author} at example.org  {}\nFrom: {author} at example.org ({author})\nDate: {}\nSubject: {}\n\
             {reply}Message-ID: <{id}@example.org>\n\n{text}\n\n",
            time.strftime("%a %b %e %T %Y"),
            time.strftime("%a, %d %b %Y %T +0000"),
            topic.title
        )
    };
    topic.posts.iter().map(message).collect()
}

fn pipermail(board: &Board, call: &Call) -> Response {
    let row =
        |period: String| format!("<a href=\"{period}/thread.html\">Thread</a> <a href=\"{period}.txt.gz\">1 KB</a>");
    let file = |period: &str| mbox(&board.show(|topic| month(topic, "%Y-%B") == period).unwrap());
    match call.path[1..].split_once('.') {
        None => board.topics().iter().map(|topic| row(month(topic, "%Y-%B"))).collect::<String>().into_response(),
        Some((period, "txt")) => file(period).into_response(),
        Some((period, "txt.gz")) => gzip(file(period)).into_response(),
        Some(_) => status(404),
    }
}

fn hyperkitty(board: &Board, call: &Call) -> Response {
    if call.path.starts_with("/export/") {
        // A month that begins while the test runs has no topic.
        let topic = board.show(|topic| month(topic, "%F") == call.argument("start"));
        return gzip(topic.as_ref().map(mbox).unwrap_or_default()).into_response();
    }
    let link = |topic| format!("<a href=\"/list/users@example.org/{}/\">", month(topic, "%Y/%-m"));
    board.topics().iter().map(link).collect::<String>().into_response()
}

fn feed(board: &Board, call: &Call) -> Response {
    let (topics, next) = board.page(call.number("page"));
    let mut feed = "<feed xmlns='http://www.w3.org/2005/Atom'><title>Latest</title>".to_owned();
    if let Some(page) = next {
        feed += &format!("<link rel='next' href='{}/?page={page}'/>", call.origin());
    }
    for listed in topics {
        let BoardTopic { number, title, posts } = board.show(|topic| topic.number == listed.number).unwrap();
        for BoardPost { id, author, time, text, .. } in posts.iter().rev() {
            feed += &format!(
                "<entry><id>{id}</id><title>{title}</title><link href='https://forum.example/t/{number}#p{id}'/>\
                 <author><name>{author}</name></author><published>{time}</published><content>{text}</content></entry>"
            );
        }
    }
    (feed + "</feed>").into_response()
}

fn discord(board: &Board, call: &Call) -> Response {
    let thread = |topic: &BoardTopic| {
        json!({"id": (topic.number * 10).to_string(), "parent_id": "900", "name": topic.title, "applied_tags": ["7"],
               "message_count": topic.posts.len(), "thread_metadata": {"archive_timestamp": topic.changed()}})
    };
    match call.segments()[..] {
        _ if call.header("authorization") != "Bot open-sesame" => status(401),
        ["channels", "900"] => {
            json(json!({"id": "900", "type": 15, "guild_id": "1", "available_tags": [{"id": "7", "name": "Solved"}]}))
        }
        ["guilds", "1", "threads", "active"] => json(json!({"threads": array_of(&board.page(None).0, thread)})),
        ["channels", "900", "threads", "archived", "public"] => {
            // The first page of topics is active, and the other two are archived.
            let (topics, next) = board.page(Some(if call.argument("before").is_empty() { 1 } else { 2 }));
            json(json!({"threads": array_of(&topics, thread), "has_more": next.is_some()}))
        }
        ["channels", id, "messages"] => {
            let posts = board.show_number(&id[..1]).unwrap().posts.into_iter().rev();
            let older = posts.filter(|post| call.number("before").is_none_or(|before| post.id < before));
            json(array_of(&older.take(2).collect::<Vec<_>>(), |post| {
                json!({"id": post.id.to_string(), "type": 0, "timestamp": post.time, "content": post.text,
                       "author": {"username": post.author}})
            }))
        }
        _ => status(404),
    }
}

fn slack(board: &Board, call: &Call) -> Response {
    let stamp = |post: &BoardPost| format!("{}.{:06}", post.time.as_second(), post.id);
    let post_json = |post: &BoardPost| {
        let text = if post.id.is_multiple_of(10) {
            format!("Solver {} stops\n{}", post.id / 10, post.text)
        } else {
            post.text.clone()
        };
        let reactions = if post.is_solution { json!([{"name": "white_check_mark"}]) } else { json!([]) };
        json!({"ts": stamp(post), "user": post.author.to_uppercase(), "text": text, "reactions": reactions})
    };
    json(match &call.path[1..] {
        _ if call.header("authorization") != "Bearer open-sesame" => json!({"error": "invalid_auth"}),
        "auth.test" => json!({"url": "https://lab.example/"}),
        "users.info" => json!({"user": {"name": call.argument("user").to_lowercase()}}),
        "conversations.history" => {
            let (topics, next) = board.page(call.number("cursor"));
            let parents = array_of(&topics, |BoardTopic { posts, .. }| {
                let replies = json!({"reply_count": posts.len() - 1, "latest_reply": stamp(posts.last().unwrap())});
                merged(post_json(&posts[0]), replies)
            });
            json!({"messages": parents, "response_metadata": {"next_cursor": next.map(|page| page.to_string())}})
        }
        _ => match board.show(|topic| stamp(&topic.posts[0]) == call.argument("ts")) {
            Some(topic) => json!({"messages": array_of(&topic.posts, post_json)}),
            None => json!({"error": "thread_not_found"}),
        },
    })
}
