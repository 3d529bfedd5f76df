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
    formats::{Context, Record, markdown},
    ingest::Ingest,
};

static ARTICLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starter");

/// The pack as a base in memory, so that it is always the binary's own and never part of a site's data.
pub fn load(distiller: &Distiller) -> Result<Base> {
    let inputs = ARTICLES.files().filter_map(|file| Input::open(file.contents()).ok());
    let records = inputs.flat_map(|input| markdown::FORMAT.read_all(input, &Context::default())).flatten();
    base_of(&SourceName::starter(), records, distiller)
}

pub(crate) fn base_of(
    source: &SourceName,
    records: impl Iterator<Item = Record>,
    distiller: &Distiller,
) -> Result<Base> {
    let base = Base::in_memory()?;
    let mut ingest = Ingest::new(&base, distiller, base.store.ensure_source(source, Audience::Public)?);
    for record in records {
        ingest.add(record)?;
    }
    ingest.finish()?;
    Ok(base)
}

#[test]
fn every_article_says_who_can_apply_it_and_whether_it_was_reproduced() {
    use seenit_kb::{case::Outcome, error::Error};
    let mut cases = 0;
    let check = |case: seenit_kb::case::Case| {
        let outcome = if case.reproduced.unwrap() { Outcome::Accepted } else { Outcome::Suggested };
        assert_eq!(case.outcome, outcome, "{}", case.thread);
        assert!(case.who.is_some() && case.cause.is_some(), "{}", case.thread);
        cases += 1;
        Ok::<_, Error>(())
    };
    load(&Distiller::default()).unwrap().store.for_each_case(&seenit_kb::audience::Scope::PUBLIC, check).unwrap();
    assert_eq!(cases, ARTICLES.files().count());
}
