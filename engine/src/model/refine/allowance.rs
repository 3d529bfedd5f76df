//! Says whether the workers of a run may go on: within its limits, and while the model answers.
//!
//! A call reserves the most that it can cost before it is sent, and pays what it did cost afterwards. So calls that are
//! in flight together do not overrun a budget.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use jiff::{Timestamp, civil::Date, tz::Offset};
use seenit_indexer::llm::ModelSettings;
use seenit_kb::store::Setting;
use serde::{Deserialize, Serialize};

use super::tally::Halt;
use crate::{error::Result, versioned_base::VersionedBase};

/// A run ends after this many calls in a row that got no reply, each of which was retried.
const MAX_FAILURES_IN_A_ROW: usize = 3;
/// It also ends after this many unusable replies in a row, since the model is then not the one that passed the trial.
const MAX_UNUSABLE_IN_A_ROW: usize = 10;

pub struct Allowance<'a> {
    base: &'a VersionedBase,
    limit: usize,
    budget: u64,
    daily_budget: u64,
    account: Mutex<Account>,
    /// This is signalled when a call has paid, which may free tokens that it had reserved.
    paid: Condvar,
}

#[derive(Default)]
struct Account {
    threads: usize,
    spent: u64,
    reserved: u64,
    today: TokensOfDay,
    failures_in_a_row: usize,
    unusable_in_a_row: usize,
    halt: Option<Halt>,
}

/// What reading has cost on one day in UTC, over all runs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct TokensOfDay {
    day: Date,
    tokens: u64,
}

/// How a call ended.
pub enum CallResult {
    Usable,
    Unusable(String),
    Failed(String),
}

impl<'a> Allowance<'a> {
    pub fn new(
        base: &'a VersionedBase,
        settings: &ModelSettings,
        limit: Option<usize>,
        budget: Option<u64>,
    ) -> Result<Self> {
        let today = base.store().setting(Setting::TokensOfDay)?.map(|json| serde_json::from_str(&json)).transpose()?;
        Ok(Self {
            base,
            limit: limit.unwrap_or(usize::MAX),
            budget: budget.unwrap_or(u64::MAX),
            daily_budget: settings.tokens_per_day.unwrap_or(u64::MAX),
            account: Mutex::new(Account { today: today.unwrap_or_default(), ..Account::default() }),
            paid: Condvar::new(),
        })
    }

    pub fn halt(&self) -> Option<Halt> {
        self.account().halt.clone()
    }

    /// Ends the run. This is then its reason, even if it had reached a limit before.
    pub fn fail(&self, halt: Halt) {
        self.account().halt = Some(halt);
    }

    /// Reserves `tokens` for the calls about one thread. Returns false if they must not be made.
    pub fn reserve(&self, tokens: u64) -> bool {
        let mut account = self.account();
        while account.halt.is_none() {
            match self.exceeded_by(&mut account, tokens) {
                None => {
                    account.threads += 1;
                    account.reserved += tokens;
                    return true;
                }
                Some(Halt::Budget | Halt::DailyBudget) if account.reserved > 0 => {
                    account = self.paid.wait(account).unwrap_or_else(PoisonError::into_inner);
                }
                halt => account.halt = halt,
            }
        }
        false
    }

    /// Frees the `reserved` tokens, and books those that were `spent`.
    pub fn pay(&self, reserved: u64, spent: u64) {
        let mut account = self.account();
        account.reserved -= reserved;
        account.spent = account.spent.saturating_add(spent);
        account.today.tokens = account.today.tokens.saturating_add(spent);
        self.paid.notify_all();
    }

    /// Stores what was spent today, for the runs that follow.
    pub fn save(&self) -> Result<()> {
        self.base.write_activity(|activity| {
            activity.set(Setting::TokensOfDay, &serde_json::to_string(&self.account().today)?)
        })
    }

    pub fn note(&self, result: CallResult) {
        let mut account = self.account();
        let cause = match result {
            CallResult::Usable => {
                (account.failures_in_a_row, account.unusable_in_a_row) = (0, 0);
                return;
            }
            CallResult::Unusable(cause) => {
                account.failures_in_a_row = 0;
                account.unusable_in_a_row += 1;
                cause
            }
            CallResult::Failed(cause) => {
                account.failures_in_a_row += 1;
                cause
            }
        };
        if account.failures_in_a_row >= MAX_FAILURES_IN_A_ROW || account.unusable_in_a_row >= MAX_UNUSABLE_IN_A_ROW {
            account.halt = Some(Halt::Failing(cause));
        }
    }

    fn exceeded_by(&self, account: &mut Account, tokens: u64) -> Option<Halt> {
        let day = Offset::UTC.to_datetime(Timestamp::now()).date();
        if account.today.day != day {
            account.today = TokensOfDay { day, tokens: 0 };
        }
        let wanted = account.reserved + tokens;
        if account.threads >= self.limit {
            Some(Halt::Limit)
        } else if account.spent.saturating_add(wanted) > self.budget {
            Some(Halt::Budget)
        } else if account.today.tokens.saturating_add(wanted) > self.daily_budget {
            Some(Halt::DailyBudget)
        } else {
            None
        }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
