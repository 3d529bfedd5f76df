//! The built-in articles, which answer before anything is indexed.

use include_dir::{Dir, include_dir};
use seenit_kb::{
    audience::{Audience, SourceName},
    base::Base,
    error::Result,
    input::Input,
};

use crate::{
    distill::Distiller,
    formats::{Context, Format},
    ingest::Ingest,
};

static ARTICLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// The pack as a base in memory, so that it is always the binary's own and never part of a site's data.
pub fn load(distiller: &Distiller) -> Result<Base> {
    let base = Base::in_memory()?;
    let mut ingest = Ingest::new(&base, distiller, base.store.ensure_source(&SourceName::starter(), Audience::Public)?);
    let inputs = ARTICLES.files().filter_map(|file| Input::open(file.contents()).ok());
    let context = &Context::default();
    for record in
        inputs.filter_map(|input| Some(Format::of(&input, context)?.read_all(input, context))).flatten().flatten()
    {
        ingest.add(record)?;
    }
    ingest.finish()?;
    Ok(base)
}

#[test]
fn every_article_is_found_first_by_its_own_log() {
    use seenit_kb::{answer::Verdict, audience::Scope, error::Error, search};
    let distiller = Distiller::default();
    let base = load(&distiller).unwrap();
    let mut cases = Vec::new();
    base.store
        .for_each_case(|case| {
            cases.push(case);
            Ok::<_, Error>(())
        })
        .unwrap();
    assert_eq!(cases.len(), ARTICLES.files().count());
    for case in cases {
        let log = case.problem.text.split("```").nth(1).unwrap();
        let answer =
            search::ask(&[&base], &distiller.reader.read_text(log), &search::AskOptions::new(Scope::PUBLIC, 1))
                .unwrap();
        assert_eq!(answer.matches.first().map(|found| &found.case.thread), Some(&case.thread));
        assert_eq!(
            answer.verdict == Verdict::Match,
            case.signatures.iter().any(|signature| !signature.weak),
            "{}",
            case.thread
        );
        assert!(case.fix.is_some() && case.cause.is_some(), "{}", case.thread);
    }
}
