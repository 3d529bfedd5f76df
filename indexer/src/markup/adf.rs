//! Atlassian Document Format, in which Jira Cloud keeps text.

use serde::Deserialize;

use super::Writer;
use crate::formats::loose::Text;

/// JSON's parser limits the nesting, and so the recursion here.
#[derive(Deserialize)]
pub struct Node {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    attrs: Option<Attributes>,
    #[serde(default)]
    marks: Vec<Node>,
    #[serde(default)]
    content: Vec<Node>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attributes {
    text: Text,
    url: Text,
    href: Text,
}

impl Node {
    pub fn to_text(&self) -> String {
        let mut out = Writer::default();
        self.write(&mut out);
        out.finish()
    }

    fn write(&self, out: &mut Writer) {
        let children = |out: &mut Writer| self.content.iter().for_each(|child| child.write(out));
        let mark = |kind: &str| self.marks.iter().find(|mark| mark.kind == kind);
        match (self.kind.as_str(), &self.attrs) {
            ("text", _) if mark("code").is_some() => out.inline_code(&self.text),
            ("text", _) => {
                out.write(&self.text);
                mark("link")
                    .iter()
                    .flat_map(|link| &link.attrs)
                    .for_each(|link| out.link_target(&self.text, &link.href));
            }
            ("hardBreak", _) => out.write("\n"),
            ("codeBlock", _) => {
                let parts = self.content.iter().map(|part| if part.kind == "hardBreak" { "\n" } else { &part.text });
                out.code_block(&parts.collect::<String>());
            }
            ("blockquote", _) => {
                out.quotes += 1;
                children(out);
                out.quotes -= 1;
            }
            ("listItem", _) => {
                out.write("- ");
                children(out);
            }
            (_, Some(attributes)) if self.content.is_empty() => {
                out.write(&[&*attributes.text, &attributes.url].concat())
            }
            _ => {
                children(out);
                out.end_paragraph();
            }
        }
    }
}

#[test]
fn code_and_unknown_nodes_are_kept() {
    let document = r#"{"type": "doc", "content": [
        {"type": "novelty", "content": [{"type": "paragraph", "content": [
            {"type": "mention", "attrs": {"text": "@helper"}}, {"type": "text", "text": " run "},
            {"type": "text", "text": "ls", "marks": [{"type": "code"}]}]}]},
        {"type": "codeBlock", "content": [{"type": "text", "text": "a\n\n  b"}]}]}"#;
    assert_eq!(serde_json::from_str::<Node>(document).unwrap().to_text(), "@helper run `ls`\n\n```\na\n\n  b\n```");
}
