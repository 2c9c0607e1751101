//! A Yew hook that keeps a query's result up to date.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use manifix_protocol::{Query, QueryResult};
use yew::prelude::*;

use super::{Asset, Failure, Progress, QueryTarget};

/// The state of a query that a component keeps running.
#[derive(Clone, PartialEq)]
pub(crate) struct QueryState {
    /// Stays until the next result replaces it, so that nothing flickers.
    pub(crate) result: Option<Rc<QueryResult>>,
    /// Whether the query or its target has changed since the last result or failure.
    pub(crate) is_pending: bool,
    pub(crate) downloading: Option<Asset>,
    pub(crate) failure: Option<Failure>,
    pub(crate) retry: Callback<MouseEvent>,
}

/// The query runs again whenever any of this changes.
#[derive(Clone, PartialEq)]
struct QueryKey {
    target: QueryTarget,
    query: Option<Query>,
    retries: u32,
}

struct FinishedQuery {
    key: QueryKey,
    outcome: Result<Rc<QueryResult>, Failure>,
}

/// Runs `query`, and runs it again once it or its target has changed and then stayed the same for `debounce_ms`.
#[hook]
pub(crate) fn use_query(target: &QueryTarget, query: Option<Query>, debounce_ms: u32) -> QueryState {
    let retries = use_state(|| 0);
    let downloading = use_state(|| None);
    let finished = use_state(|| None::<FinishedQuery>);
    let key = QueryKey {
        target: target.clone(),
        query,
        retries: *retries,
    };

    let set_downloading = downloading.setter();
    let set_finished = finished.setter();
    // The first run does not wait.
    let debounce_ms = if finished.is_some() { debounce_ms } else { 0 };
    use_effect_with(key.clone(), move |key| {
        let QueryKey { target, query, .. } = key.clone();
        let key = key.clone();
        let on_progress = Callback::from(move |progress| {
            let outcome = match progress {
                Progress::Downloading(asset) => return set_downloading.set(Some(asset)),
                Progress::Done(result) => Ok(Rc::new(result)),
                Progress::Failed(failure) => Err(failure),
            };
            set_downloading.set(None);
            set_finished.set(Some(FinishedQuery {
                key: key.clone(),
                outcome,
            }));
        });
        let handle = Rc::new(Cell::new(None));
        let timer = query.map(|query| {
            let handle = handle.clone();
            Timeout::new(debounce_ms, move || handle.set(Some(target.submit(query, on_progress))))
        });
        // Dropping them cancels the query, whether or not it has been submitted.
        move || drop((timer, handle))
    });

    let latest = finished.as_ref();
    let current = latest.filter(|finished| finished.key == key);
    QueryState {
        result: latest.and_then(|finished| finished.outcome.clone().ok()),
        is_pending: current.is_none(),
        downloading: *downloading,
        failure: current.and_then(|finished| finished.outcome.clone().err()),
        retry: Callback::from(move |_| retries.set(*retries + 1)),
    }
}
