//! Writing an article, and attaching an error to a case.
//!
//! Both store a thread in a source of their own. An attached error is an article that has only a problem, and leads to the
//! other case. The history keeps each version, and the stored thread is the latest that was not undone.

use jiff::Timestamp;
use seenit_indexer::distill::Section;
use seenit_kb::{
    audience::{Audience, Scope, SourceName},
    case::{Case, ErrorRole, Outcome, Quote},
    history::{ChangeId, ChangeKind},
    id::{CaseId, short_id},
    question::Question,
    site_article::SiteArticle,
    store::ThreadChange,
    thread::{Article, Post, Thread},
};
use seenit_logs::{
    matching::DeclaredError,
    redact::{mask_personal, mask_personal_in},
    text::{fenced, one_line, short_line},
};
use serde::Serialize;

use super::{
    curator::{Curator, cleaned},
    subject::Subject,
};
use crate::{
    engine::Engine,
    error::{Result, refuse},
    threads::PutThread,
};

const MAX_TITLE_CHARS: usize = 200;
const MAX_ID_WORDS: usize = 6;
/// So many characters of a hash keep two fixes with the same title apart, and any of them from a built-in one.
const ID_HASH_CHARS: usize = 6;

/// What an article would be, and what it would answer.
#[derive(Serialize)]
pub struct Preview {
    /// The case as its audience would be shown it.
    pub case: Case,
    /// The earlier questions that it would answer, newest first.
    pub answers: Vec<Question>,
    /// Whether it answers its own log. If not, the log has too little to tell it from others.
    pub answers_own_log: bool,
}

impl Engine {
    /// The article that a case was made from, as a draft for a new version. Any other case gives a new article.
    pub fn draft_from(&self, case: &Case) -> Result<SiteArticle> {
        if case.is_site_article()
            && let Some((_, written)) = self.store()?.site_article(&case.thread)?
        {
            return Ok(written);
        }
        let text_of = |quote: &Option<Quote>| quote.as_ref().map(|quote| quote.text.clone()).unwrap_or_default();
        let is_built_in = case.source == SourceName::starter();
        Ok(SiteArticle {
            id: if is_built_in { case.thread.clone() } else { String::new() },
            title: case.title.clone(),
            // A replacement is found by whatever finds the built-in article.
            log: if is_built_in { String::new() } else { self.sample_of(&Subject::Case(case.id.clone()))?.text },
            cause: text_of(&case.cause),
            fix: text_of(&case.fix),
            public: is_built_in,
            ..SiteArticle::default()
        })
    }

    /// Names the present version of the article with this id, for [`Curator::having_seen`].
    pub fn article_version(&self, id: &str) -> Result<String> {
        Ok(self.store()?.site_article(id)?.map_or_else(|| "none".to_owned(), |(entry, _)| entry.id.to_string()))
    }

    /// Stores an article as a thread, and returns the id of its case.
    fn put_article(&self, article: &SiteArticle, author: &str, time: Timestamp) -> Result<CaseId> {
        let source = self.ensure_source(&article.source(), article.audience())?;
        if source.audience != article.audience() {
            return refuse(format!(
                "the source {} is no longer for {}, so the article cannot go there",
                source.name,
                article.audience()
            ));
        }
        match self.put_thread(&source, to_thread(article, author, time))? {
            PutThread::New(cases) | PutThread::Updated(cases) | PutThread::Unchanged(cases) if !cases.is_empty() => {
                Ok(cases[0].clone())
            }
            _ => refuse("an article with this id, or its author, was erased for good"),
        }
    }
}

impl Curator<'_> {
    /// Tries an article in a base of its own, and stores nothing.
    pub fn preview(&self, article: SiteArticle, about: Option<&Subject>) -> Result<Preview> {
        let article = self.prepared(article, about)?;
        let scratch = self.engine.scratch()?;
        let id = scratch.put_article(&article, &self.author.name, Timestamp::now())?;
        let scope = Scope { audience: article.audience(), sources: None };
        let Some(case) = scratch.case(&id, &scope)? else { return refuse("the article has no text") };
        Ok(Preview {
            answers: self.engine.questions_where(|reading| scratch.leads_with(reading, &id))?,
            answers_own_log: article.log.is_empty() || scratch.leads_with(&scratch.read_text(&article.log)?, &id)?,
            case,
        })
    }

    pub(super) fn write_article(&self, article: SiteArticle, about: Option<&Subject>) -> Result<ChangeId> {
        self.store_version(self.prepared(article, about)?, ChangeKind::WriteArticle)
    }

    pub(super) fn attach_error(&self, about: &Subject, case: &CaseId, audience: Audience) -> Result<ChangeId> {
        let target = self.find_any(case)?;
        if self.check_target(&target, audience)?.fix.is_none() {
            return refuse(format!("{} has no fix. Give it one first", target.id));
        }
        let (mut log, error) = self.engine.telling_sample_of(about)?;
        let mut title = short_line(&error.text, MAX_TITLE_CHARS);
        if audience == Audience::Public {
            [&mut log, &mut title].into_iter().for_each(mask_personal_in);
        }
        // The id follows from the error, so attaching it anew replaces where it led before.
        let id = format!("error-{}-{audience}", error.fingerprint);
        let public = audience == Audience::Public;
        let article = SiteArticle { id, title, log, public, leads_to: Some(target.id), ..SiteArticle::default() };
        self.store_version(article, ChangeKind::AttachError)
    }

    /// Makes the stored thread agree with the history, for the article that `change` wrote.
    pub(super) fn store_latest_version(&self, change: ChangeId) -> Result<()> {
        let store = self.engine.store()?;
        let Some(ThreadChange { thread, .. }) = store.thread_change::<SiteArticle>(change)? else { return Ok(()) };
        let latest = store.site_article(&thread)?;
        if let Some((entry, article)) = &latest {
            self.engine.put_article(article, &entry.author.name, entry.time)?;
        }
        let kept_in = latest.map(|(_, article)| article.source());
        self.engine.own_base()?.write(|turn, _| {
            // A version for the other audience has another case id, which goes on leading to the article.
            let kept = kept_in.as_ref().map(|source| store.thread(source, &thread)).transpose()?.flatten();
            for source in [Audience::Public, Audience::Staff].map(SourceName::site_articles) {
                if kept_in.as_ref() != Some(&source)
                    && let Some(stored) = store.thread(&source, &thread)?
                {
                    turn.remove_in_favour_of(stored.row, kept.as_ref().map(|kept| kept.row))?;
                }
            }
            Ok(())
        })
    }

    fn store_version(&self, article: SiteArticle, kind: ChangeKind) -> Result<ChangeId> {
        for source in [Audience::Public, Audience::Staff].map(SourceName::site_articles) {
            if self.engine.has_retired_case(&source, &article.id)? {
                return refuse(format!("the article {} is retired. Undo that first", article.id));
            }
        }
        if let Some((entry, earlier)) = self.engine.store()?.site_article(&article.id)? {
            if earlier == article {
                return Ok(entry.id);
            }
            if self.revision != Some(entry.id.to_string())
                && let Some(present) = entry.cases.first()
            {
                self.check_revision(&self.find_any(present)?)?;
            }
        }
        let case = self.engine.put_article(&article, &self.author.name, Timestamp::now())?;
        let version = ThreadChange { source: article.source(), thread: article.id.clone(), data: article };
        let base = self.engine.own_base()?;
        let change =
            base.write_activity(|activity| activity.record_thread_change(&self.author, kind, &case, &version))?;
        self.store_latest_version(change)?;
        Ok(change)
    }

    /// Checks what staff typed, and gives the article its id.
    fn prepared(&self, typed: SiteArticle, about: Option<&Subject>) -> Result<SiteArticle> {
        let mut article = SiteArticle {
            id: one_line(&cleaned(&typed.id)?),
            title: short_line(&cleaned(&typed.title)?, MAX_TITLE_CHARS),
            log: cleaned(&typed.log)?,
            cause: cleaned(&typed.cause)?,
            fix: cleaned(&typed.fix)?,
            errors: cleaned(&typed.errors)?,
            descriptions: cleaned(&typed.descriptions)?,
            public: typed.public,
            leads_to: None,
        };
        if article.title.is_empty() || article.fix.is_empty() {
            return refuse("an article needs a title and a fix");
        }
        if let Some(vague) = entries(&article.errors).iter().find(|error| !DeclaredError::new(error).is_distinctive()) {
            return refuse(format!("`{vague}` has only words that many unrelated errors have"));
        }
        if let Some(about) = about.filter(|_| article.log.is_empty()) {
            article.log = self.engine.sample_of(about)?.text;
        }
        // The log and the descriptions are an asker's words, and the title is often taken from them.
        if article.public {
            [&mut article.log, &mut article.descriptions, &mut article.title].into_iter().for_each(mask_personal_in);
        }
        if article.id.is_empty() {
            article.id = new_id(&article);
        }
        Ok(article)
    }
}

fn new_id(article: &SiteArticle) -> String {
    let title = article.title.to_lowercase();
    let hash = short_id(&[&article.title, &article.fix]);
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(MAX_ID_WORDS);
    words.chain([&hash[..ID_HASH_CHARS]]).collect::<Vec<_>>().join("-")
}

fn entries(lines: &str) -> Vec<String> {
    lines.lines().map(one_line).filter(|line| !line.is_empty()).collect()
}

fn to_thread(article: &SiteArticle, author: &str, time: Timestamp) -> Thread {
    let author = if article.public { mask_personal(author).into_owned() } else { author.to_owned() };
    let problem = if article.log.is_empty() { article.title.clone() } else { fenced(&article.log) };
    let sections =
        [(Section::Problem, &problem), (Section::Cause, &article.cause), (Section::Resolution, &article.fix)];
    let posts = sections.into_iter().filter(|(_, body)| !body.is_empty()).map(|(section, body)| Post {
        id: Some(section.id().to_owned()),
        author: Some(author.clone()),
        created: Some(time),
        body: body.clone(),
        ..Post::default()
    });
    let front_matter = Article {
        outcome: Outcome::Accepted,
        who: None,
        reproduced: None,
        any_name: false,
        errors: entries(&article.errors),
        descriptions: entries(&article.descriptions),
        error_role: ErrorRole::Primary,
        leads_to: article.leads_to.clone(),
        guide: None,
    };
    Thread {
        id: article.id.clone(),
        title: article.title.clone(),
        created: Some(time),
        posts: posts.collect(),
        article: Some(front_matter),
        ..Thread::default()
    }
}
