//! A query on its way to the worker, and what the worker needs in order to run it.

use std::cell::OnceCell;
use std::rc::Rc;

use js_sys::JsString;
use manifix_filetype::CRD_KIND;
use manifix_protocol::{FileContext, InputType, Query, QueryResult, Request};
use wasm_bindgen::JsValue;
use yew::Callback;

use super::Failure;
use super::asset::{Asset, Build};

pub(super) struct Job {
    /// Shared apart from the job, so that the job can be cancelled while the worker is running it.
    pub(super) input: Rc<JobInput>,
    pub(super) on_progress: Callback<Progress>,
}

/// A job reports any number of downloads, and then either of the other two.
pub(crate) enum Progress {
    Downloading(Asset),
    Done(QueryResult),
    Failed(Failure),
}

pub(super) struct JobInput {
    pub(super) context: Rc<FileContext>,
    pub(super) query: Query,
    /// A JavaScript string, so that it goes from CodeMirror to the worker without a copy in the page's wasm memory.
    pub(super) text: JsString,
    /// The bytes of [`JobInput::optional_asset`], once they have arrived.
    pub(super) optional_bytes: OnceCell<JsValue>,
}

impl JobInput {
    /// The smallest build of the worker that can run the query.
    pub(super) fn required_build(&self) -> Build {
        if matches!(self.query, Query::Redact(_)) {
            return Build::Small;
        }
        if self.context.is_in_folder || self.context.is_project() || !self.query.needs_context() {
            return Build::Full;
        }
        let is_lone_manifest = self.context.input_type == InputType::Manifest && self.context.others.is_empty();
        if is_lone_manifest && self.context.previous.is_empty() && !self.text.includes(CRD_KIND, 0) {
            Build::Small
        } else {
            Build::Full
        }
    }

    /// What the worker needs for the query besides a pack, and the request that loads it.
    pub(super) fn optional_asset(&self) -> Option<(Asset, Request)> {
        let needs_descriptions = match &self.query {
            Query::Rule(_) => return Some((Asset::Rules, Request::LoadRules)),
            Query::Assist(assist) => assist.shows_descriptions(),
            // The descriptions of imported types go into a CRD, and so count towards its size.
            _ => self.context.input_type == InputType::Go && !self.context.is_in_folder,
        };
        needs_descriptions.then_some((Asset::Descriptions, Request::LoadDescriptions))
    }
}
