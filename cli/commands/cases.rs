//! `show` and `export`.

use anyhow::Context;
use seenit_kb::{audience::Scope, error::Error, id::CaseId};

use super::Status;
use crate::{
    args::Show,
    render,
    site::{Site, Starter},
};

pub fn show(site: &Site, arguments: &Show) -> anyhow::Result<Status> {
    let id = CaseId::typed(&arguments.case);
    let case = site.open(Starter::AsConfigured)?.case(&id, &Scope::EVERYTHING)?;
    let case =
        case.with_context(|| format!("there is no case {id}. `seenit search` finds cases and prints their ids"))?;
    if arguments.output.json {
        render::json(&case)?;
    } else {
        render::case::page(&case).print()?;
    }
    Ok(Status::Done)
}

pub fn export(site: &Site) -> anyhow::Result<Status> {
    let base = site.open(Starter::Off)?.base.ok_or(Error::NoBase(site.folder()?))?;
    base.store.for_each_case(|case| render::json(&case))?;
    Ok(Status::Done)
}
