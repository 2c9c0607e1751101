//! Between an embed and the share links of the full playground.

use js_sys::Promise;
use js_sys::futures::future_to_promise;
use manifix_filetype::CRD_KIND;
use manifix_protocol::{Role, Setting};
use manifix_schema::Version;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::to_json;
use crate::snapshot::{Document, Mode, Snapshot, Tabs, Unreadable};

/// The text in the first tab, and each file of CRDs in one of its own.
pub(super) fn snapshot(text: &str, setting: &Setting) -> Snapshot {
    let crds = setting
        .others
        .iter()
        .zip(1..)
        .map(|(file, number)| Document::new(&format!("crd-{number}.yaml"), &file.text));
    let tabs = Tabs {
        files: [Document::new(&setting.name, text)].into_iter().chain(crds).collect(),
        active: 0,
    };
    let blank = Snapshot {
        k8s: Some(setting.version),
        ..Snapshot::default()
    };
    match setting.role {
        Role::Manifest => Snapshot {
            manifests: tabs,
            ..blank
        },
        Role::Go | Role::Sample => Snapshot {
            mode: Mode::Crd,
            sources: tabs,
            options: setting.options.clone(),
            ..blank
        },
    }
}

/// The part of a share link that one playground can show.
#[derive(Serialize)]
struct Shared {
    text: String,
    k8s: Option<Version>,
    mode: Mode,
    crds: Vec<String>,
}

/// Gives a `Shared` as JSON, or rejects with the reason why it cannot.
#[wasm_bindgen(js_name = readShareLink)]
pub fn read_share_link(fragment: String) -> Promise {
    future_to_promise(async move { Ok(to_json(&shared(&fragment).await.map_err(|reason| reason.to_string())?).into()) })
}

async fn shared(fragment: &str) -> Result<Shared, Unreadable> {
    let read = Snapshot::from_fragment(fragment)
        .await
        .unwrap_or(Err(Unreadable::Damaged));
    let Snapshot {
        mode,
        k8s,
        manifests,
        sources,
        ..
    } = read?;
    let Tabs { files, active } = if mode == Mode::Crd { sources } else { manifests };
    let mut texts: Vec<_> = files.into_iter().map(|file| file.text).collect();
    let text = if active < texts.len() {
        texts.remove(active)
    } else {
        String::new()
    };
    texts.retain(|text| text.contains(CRD_KIND));
    Ok(Shared {
        text,
        k8s,
        mode,
        crds: texts,
    })
}
