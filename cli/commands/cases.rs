//! `show` and `export`.

use anyhow::Context;
use seenit_kb::{audience::Scope, error::Error, id::CaseId, store::Votes};

use super::Status;
use crate::{
    args::Show,
    client::Client,
    render,
    site::{Site, Starter},
};

pub fn show(site: &Site, arguments: &Show) -> anyhow::Result<Status> {
    let id = CaseId::typed(&arguments.case);
    if let Some(url) = &arguments.remote.server {
        let case = Client::new(url)?.case(&id)?;
        if arguments.output.json {
            render::json(&case)?
        } else {
            render::case::page(&case, Votes::default()).print()?
        }
        return Ok(Status::Done);
    }
    let library = site.open(Starter::AsConfigured)?;
    let case = library.case(&id, &Scope::EVERYTHING)?;
    let case =
        case.with_context(|| format!("there is no case {id}. `seenit search` finds cases and prints their ids"))?;
    if arguments.output.json {
        render::json(&case)?;
    } else {
        let votes = library.base.as_ref().map(|base| base.store.votes(&case.id)).transpose()?.unwrap_or_default();
        let mut page = render::case::page(&case, votes);
        for base in library.bases().filter(|_| arguments.explain) {
            let stored =
                base.store.thread(&case.source, &case.thread)?.filter(|stored| stored.thread.article.is_none());
            stored.iter().for_each(|stored| render::case::explanation(&mut page, &case, &stored.thread));
        }
        page.print()?;
    }
    Ok(Status::Done)
}

pub fn export(site: &Site) -> anyhow::Result<Status> {
    let base = site.open(Starter::Off)?.base.ok_or(Error::NoBase(site.folder()?))?;
    base.store.for_each_case(|case| render::json(&case))?;
    Ok(Status::Done)
}
