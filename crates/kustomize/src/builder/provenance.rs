//! The annotations that `buildMetadata` asks for, which say where an object came from and what transformed it.

use std::path::Path;

use manifix_filetree::normalized;

use super::{Builder, Scope};
use crate::resource::Resource;
use crate::{Node, Text};

pub(super) const ORIGIN: &str = "config.kubernetes.io/origin";
pub(super) const TRANSFORMATIONS: &str = "alpha.config.kubernetes.io/transformations";

/// What asks for a generator or a transformer.
#[derive(Clone, Copy)]
pub(super) enum Configured<'a> {
    /// A field of the kustomization, which stands for the built-in plugin of this kind.
    ByField(&'static str),
    ByPlugin(&'a Resource),
}

impl Builder<'_> {
    pub(super) fn record_file(&self, scope: &Scope, entry: &Text, objects: &mut [Resource]) {
        for object in objects.iter_mut().filter(|_| self.records_provenance) {
            let origin = format!("path: {}\n", slashed(&scope.route.join(&**entry)));
            object.annotate(ORIGIN, Node::string(&origin, entry.place()));
        }
    }

    pub(super) fn record_generator(&self, scope: &Scope, configured: Configured, object: &mut Resource) {
        if self.records_provenance {
            object.annotate(ORIGIN, Node::string(&description(scope, configured), object.document));
        }
    }

    pub(super) fn record_transformer(&self, scope: &Scope, configured: Configured, objects: &mut [Resource]) {
        if !self.records_provenance {
            return;
        }
        let item = description(scope, configured).trim_end().replace('\n', "\n  ");
        for object in objects {
            let earlier = object.tree().text_at(&["metadata", "annotations", TRANSFORMATIONS]);
            object.annotate(
                TRANSFORMATIONS,
                Node::string(&format!("{earlier}- {item}\n"), scope.place()),
            );
        }
    }
}

fn description(scope: &Scope, configured: Configured) -> String {
    let mut file = slashed(&scope.route.join(scope.file_name));
    let mut identity = match configured {
        Configured::ByField(kind) => kind.to_owned(),
        Configured::ByPlugin(plugin) => format!("{}\n  name: {}", plugin.id().gvk.kind, plugin.id().name),
    };
    if let Configured::ByPlugin(plugin) = configured {
        if let Some(path) = plugin
            .tree()
            .text_at(&["metadata", "annotations", ORIGIN])
            .strip_prefix("path: ")
        {
            file = path.trim_end().to_owned();
        }
        if !plugin.id().namespace.is_empty() {
            identity += &format!("\n  namespace: {}", plugin.id().namespace);
        }
    }
    format!("configuredIn: {file}\nconfiguredBy:\n  apiVersion: builtin\n  kind: {identity}\n")
}

fn slashed(path: &Path) -> String {
    Vec::from_iter(normalized(path).iter().map(|part| part.to_string_lossy())).join("/")
}
