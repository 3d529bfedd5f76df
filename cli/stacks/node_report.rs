//! Carries each node's stacks through the launcher's standard output.
//!
//! `srun` passes on at most 1 KiB at a time, and mixes the longer lines of different nodes. So a report is sent in short
//! lines, each of which starts with its sender.

use std::collections::BTreeMap;

use super::RankStacks;

/// A character takes four bytes at most, and this leaves room for a host's name.
const CHARS_PER_LINE: usize = 200;
const MARK: &str = "stacks ";

pub fn write(sender: &str, ranks: &[RankStacks]) -> serde_json::Result<String> {
    let json: Vec<char> = serde_json::to_string(ranks)?.chars().collect();
    Ok(json.chunks(CHARS_PER_LINE).map(|piece| format!("{MARK}{sender} {}\n", String::from_iter(piece))).collect())
}

/// Returns the ranks of each node whose report has arrived whole.
pub fn read(output: &str) -> Vec<Vec<RankStacks>> {
    let mut reports: BTreeMap<&str, String> = BTreeMap::new();
    for (sender, piece) in output.lines().filter_map(|line| line.strip_prefix(MARK)?.split_once(' ')) {
        reports.entry(sender).or_default().push_str(piece);
    }
    reports.values().filter_map(|json| serde_json::from_str(json).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_whose_lines_are_mixed_arrive_whole() {
        let report = |node: &str| {
            let rank = RankStacks {
                node: node.to_owned(),
                pid: 9,
                rank: None,
                modules: None,
                first: Err("é ".repeat(900)),
                second: None,
            };
            write(node, &[rank]).unwrap()
        };
        let [first, second] = ["n1", "n2"].map(report);
        let mixed: String =
            first.lines().zip(second.lines()).map(|(one, other)| format!("{one}\nWelcome!\n{other}\n")).collect();
        let nodes: Vec<_> = read(&mixed).into_iter().flatten().map(|rank| (rank.node, rank.first)).collect();
        assert_eq!(nodes, ["n1", "n2"].map(|node| (node.to_owned(), Err("é ".repeat(900)))));
    }
}
