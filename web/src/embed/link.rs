//! Converts between an embed and the share links of the full playground.

use js_sys::Promise;
use js_sys::futures::future_to_promise;
use manifix_filetype::{CRD_KIND, describes_its_folder};
use manifix_protocol::{FileContext, InputType};
use manifix_schema::Version;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::to_json;
use crate::snapshot::{Document, Mode, Snapshot, Tabs, Unreadable};

/// Puts each of `files` in a tab, and after them each file of CRDs.
pub(super) fn snapshot(mut files: Vec<Document>, active: usize, context: &FileContext) -> Snapshot {
    // The context has the other files last.
    let crd_count = context.others.len() + 1 - files.len();
    for (index, crds) in context.others[..crd_count].iter().enumerate() {
        files.push(Document::new(&format!("crd-{}.yaml", index + 1), &crds.text));
    }
    let tabs = Tabs { files, active };
    let blank = Snapshot {
        k8s: Some(context.version),
        ..Snapshot::default()
    };
    match context.input_type {
        InputType::Manifest | InputType::Markdown => Snapshot {
            manifests: tabs,
            render: context.render.clone(),
            ..blank
        },
        InputType::Go | InputType::Sample => Snapshot {
            mode: Mode::Crd,
            sources: tabs,
            options: context.options.clone(),
            ..blank
        },
    }
}

/// The part of a share link that an embed can show: the active tab, and the other tabs that hold CRDs. Of a chart or
/// an overlay, it shows all tabs.
#[derive(Serialize)]
struct SharedExample {
    text: String,
    k8s: Option<Version>,
    mode: Mode,
    crds: Vec<String>,
    /// The active tab first. It is empty unless they are a chart or an overlay.
    files: Vec<Document>,
    values: Vec<String>,
}

/// Resolves to a `SharedExample` as JSON, or rejects with the reason why the link cannot be read.
#[wasm_bindgen(js_name = readShareLink)]
pub fn read_share_link(fragment: String) -> Promise {
    future_to_promise(async move {
        let example = shared_example(&fragment).await.map_err(|reason| reason.to_string())?;
        Ok(to_json(&example).into())
    })
}

async fn shared_example(fragment: &str) -> Result<SharedExample, Unreadable> {
    let Some(read) = Snapshot::from_fragment(fragment).await else {
        return Err(Unreadable::Damaged);
    };
    let Snapshot {
        mode,
        k8s,
        manifests,
        sources,
        render,
        ..
    } = read?;
    let Tabs { files, active } = if mode == Mode::Crd { sources } else { manifests };
    let mut project_files = Vec::new();
    if mode == Mode::Manifest && files.iter().any(|file| describes_its_folder(&file.name)) {
        project_files.clone_from(&files);
        project_files[..=active.min(files.len() - 1)].rotate_right(1);
    }
    let mut texts: Vec<_> = files.into_iter().map(|file| file.text).collect();
    let text = if active < texts.len() {
        texts.remove(active)
    } else {
        String::new()
    };
    texts.retain(|text| project_files.is_empty() && text.contains(CRD_KIND));
    Ok(SharedExample {
        text,
        k8s,
        mode,
        crds: texts,
        values: render
            .values
            .into_iter()
            .filter(|name| project_files.iter().any(|file| file.name == *name))
            .collect(),
        files: project_files,
    })
}
