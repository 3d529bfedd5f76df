//! Groups the ranks that stand at the same place.
//!
//! A rank that waits in MPI polls, and is in another inner function at each look. So its place is the outermost MPI call and
//! the frames outside it.

use seenit_logs::patterns;
use serde::Serialize;

use super::{RankStacks, frame::Frame};

/// More ranks than this are counted, and not named.
const MAX_NAMED_RANKS: usize = 3;

patterns! {
    /// A function of MPI's interface for C or Fortran. Open MPI's `MPI_Finalize` jumps to its worker, and leaves no frame.
    MPI_CALL = r"^(?:P?MPI_(?<c>[A-Z][a-z]\w*)|p?mpi_(?<fortran>[a-z]\w*?)_(?:f08_?|_)?|ompi_mpi_(?<worker>finalize|init))$";
    /// The C library is where a process sleeps, and not why.
    SYSTEM_FUNCTION = r"^_|sleep$";
}

#[derive(Serialize)]
pub struct Place {
    /// The MPI call, or else the innermost function.
    pub function: String,
    /// Where the program has called it.
    pub source: Option<String>,
    pub members: Vec<Member>,
    /// The whole stack of the first member.
    pub frames: Vec<Frame>,
    #[serde(skip)]
    outer_frames: Vec<Frame>,
}

#[derive(Serialize)]
pub struct Member {
    pub node: String,
    pub pid: u32,
    pub rank: Option<u32>,
    /// Whether it was elsewhere at the second look, if there was one.
    pub moved: Option<bool>,
}

/// Returns the places with the most ranks first.
pub fn fold(ranks: &[RankStacks]) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::new();
    for rank in ranks {
        let Ok(frames) = &rank.first else { continue };
        let outer = outer_frames(frames);
        let moved = rank.second.as_ref().map(|second| outer_frames(second) != outer);
        let member = Member { node: rank.node.clone(), pid: rank.pid, rank: rank.rank, moved };
        match places.iter_mut().find(|place| place.outer_frames == outer) {
            Some(place) => place.members.push(member),
            None => places.push(Place::new(frames, outer, member)),
        }
    }
    places.iter_mut().for_each(|place| place.members.sort_by_key(|member| (member.rank, member.pid)));
    places.sort_by_key(|place| (std::cmp::Reverse(place.members.len()), place.members[0].rank));
    places
}

impl Place {
    fn new(frames: &[Frame], outer_frames: Vec<Frame>, member: Member) -> Self {
        let function = outer_frames
            .iter()
            .find_map(|frame| frame.function.clone())
            .unwrap_or_else(|| "an unnamed function".to_owned());
        let source = outer_frames.iter().take(2).find_map(|frame| frame.source.clone());
        Self { function, source, members: vec![member], frames: frames.to_vec(), outer_frames }
    }

    /// Returns words such as "63 in MPI_Allreduce" or "rank 17 on n02 in MPI_Recv at solver.c:88".
    pub fn summary(&self) -> String {
        let name = |member: &Member| match member.rank {
            Some(rank) => format!("rank {rank} on {}", member.node),
            None => format!("process {} on {}", member.pid, member.node),
        };
        let who = match self.members.len() {
            ..=MAX_NAMED_RANKS => self.members.iter().map(name).collect::<Vec<_>>().join(", "),
            count => count.to_string(),
        };
        let source = self.source.as_ref().map(|source| format!(" at {source}")).unwrap_or_default();
        format!("{who} in {}{source}", self.function)
    }

    pub fn stack_text(&self) -> String {
        self.frames.iter().enumerate().map(|(depth, frame)| format!("#{depth:<2} 0x0 in {frame}\n")).collect()
    }
}

/// Returns the frames that stay the same while a process waits. An MPI call among them has its name in C, and no source.
fn outer_frames(frames: &[Frame]) -> Vec<Frame> {
    let call =
        frames.iter().enumerate().rev().find_map(|(depth, frame)| Some((depth, mpi_name(frame.function.as_ref()?)?)));
    if let Some((depth, name)) = call {
        return [&[Frame { function: Some(name), source: None, library: None }], &frames[depth + 1..]].concat();
    }
    let start =
        frames.iter().position(|frame| frame.function.as_ref().is_some_and(|name| !SYSTEM_FUNCTION.is_match(name)));
    let is_named = |start: &usize| frames[*start..].iter().any(|frame| frame.source.is_some());
    frames[start.filter(is_named).unwrap_or(0)..].to_vec()
}

fn mpi_name(function: &str) -> Option<String> {
    let call = MPI_CALL.captures(function)?;
    let name = ["c", "fortran", "worker"].into_iter().find_map(|group| call.name(group))?.as_str();
    Some(format!("MPI_{}{}", name[..1].to_uppercase(), &name[1..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stacks::frame::parse;

    fn rank(rank: u32, first: &str, second: &str) -> RankStacks {
        RankStacks {
            node: "n1".to_owned(),
            pid: 9,
            rank: Some(rank),
            modules: None,
            first: Ok(parse(first)),
            second: Some(parse(second)),
        }
    }

    #[test]
    fn ranks_that_poll_in_one_call_are_one_place_and_have_not_moved() {
        let caller = "#2  0x7f in PMPI_Allreduce () from /lib/libmpi.so.40\n#3  0x55 in main (argc=..., argv=...) at src/solver.c:40";
        let polling = |function| format!("#0  0x7e in {function} () from /lib/libopen-pal.so.40\n{caller}");
        let mut ranks: Vec<_> = (0..4).map(|number| rank(number, &polling("??"), &polling("opal_progress"))).collect();
        let receiving = "#0  0x00007f     - /lib/libmpi.so\n#1  0x00007e mpi_recv_ - /lib/libmpifh.so\n#2  0x000055 MAIN__ - /a/solver\n    /a/solver.f90:88:5";
        ranks.push(rank(17, receiving, &polling("??")));
        let places = fold(&ranks);
        let lines: Vec<_> = places.iter().map(|place| (place.summary(), place.members[0].moved)).collect();
        let expected = [
            ("4 in MPI_Allreduce at solver.c:40", Some(false)),
            ("rank 17 on n1 in MPI_Recv at solver.f90:88", Some(true)),
        ];
        assert_eq!(lines, expected.map(|(summary, moved)| (summary.to_owned(), moved)));
    }
}
