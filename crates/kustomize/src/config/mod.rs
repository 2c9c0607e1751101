//! Where each transformer works: Kustomize's built-in field specs, and those of `configurations` and `crds`.

mod crds;
mod defaults;

use std::sync::{Arc, LazyLock};

use manifix_diagnostic::FileSpan;

use crate::field_spec::{FieldSpecs, merged};
use crate::kustomization::decode::{Strictness, decode};
use crate::kustomization::read;
use crate::limits::{Limit, MAX_FIELD_SPECS};
use crate::transform::order::default_rank;
use crate::{Fault, FaultKind, Gvk, Node};

pub(crate) static DEFAULT: LazyLock<Arc<Config>> = LazyLock::new(|| Arc::new(defaults::config().sorted()));

#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    pub(crate) name_prefix: FieldSpecs,
    pub(crate) name_suffix: FieldSpecs,
    pub(crate) namespace: FieldSpecs,
    pub(crate) common_labels: FieldSpecs,
    pub(crate) labels: FieldSpecs,
    pub(crate) template_labels: FieldSpecs,
    pub(crate) common_annotations: FieldSpecs,
    pub(crate) var_references: FieldSpecs,
    pub(crate) images: FieldSpecs,
    pub(crate) replicas: FieldSpecs,
    pub(crate) name_references: Vec<NameReferences>,
}

/// The fields that hold the name of an object of one kind.
#[derive(Clone, Debug)]
pub(crate) struct NameReferences {
    pub(crate) target: Gvk,
    pub(crate) referrers: FieldSpecs,
}

impl Config {
    /// From a file under `configurations`.
    pub(crate) fn read(document: &Node, faults: &mut Vec<Fault>) -> Self {
        let config = decode(document, "", Strictness::Configuration, faults, |fields| {
            let mut specs = |name| FieldSpecs::from(fields.objects(name, read::field_spec));
            Self {
                name_prefix: specs("namePrefix"),
                name_suffix: specs("nameSuffix"),
                namespace: specs("namespace"),
                common_labels: specs("commonLabels"),
                labels: specs("labels"),
                template_labels: specs("templateLabels"),
                common_annotations: specs("commonAnnotations"),
                var_references: specs("varReference"),
                images: specs("images"),
                replicas: specs("replicas"),
                name_references: fields.objects("nameReference", |references| NameReferences {
                    target: read::gvk(references),
                    referrers: references.objects("fieldSpecs", read::field_spec).into(),
                }),
            }
        });
        config.unwrap_or_default().sorted()
    }

    fn lists(&mut self) -> [&mut FieldSpecs; 10] {
        [
            &mut self.name_prefix,
            &mut self.name_suffix,
            &mut self.namespace,
            &mut self.common_labels,
            &mut self.labels,
            &mut self.template_labels,
            &mut self.common_annotations,
            &mut self.var_references,
            &mut self.images,
            &mut self.replicas,
        ]
    }

    pub(crate) fn merged(&self, incoming: &Self, place: FileSpan) -> Result<Self, Fault> {
        let mut all = self.clone();
        for (specs, incoming) in all.lists().into_iter().zip(incoming.clone().lists()) {
            *specs = merged(specs, incoming, place)?;
        }
        for references in &incoming.name_references {
            let is_full = all.name_references.len() >= MAX_FIELD_SPECS;
            match all
                .name_references
                .iter_mut()
                .find(|old| old.target == references.target)
            {
                Some(old) => old.referrers = merged(&old.referrers, &references.referrers, place)?,
                None if is_full => return Err(FaultKind::Limit(Limit::FieldSpecs).at(place)),
                None => all.name_references.push(references.clone()),
            }
        }
        Ok(all.sorted())
    }

    /// The order decides which of two overlapping specs is kept, and which kind a name is taken to refer to.
    fn sorted(mut self) -> Self {
        for specs in self.lists() {
            if !specs.is_sorted_by_key(|spec| sort_key(&spec.gvk)) {
                Arc::make_mut(specs).sort_by(|a, b| sort_key(&a.gvk).cmp(&sort_key(&b.gvk)));
            }
        }
        self.name_references
            .sort_by(|a, b| sort_key(&a.target).cmp(&sort_key(&b.target)));
        self
    }
}

fn sort_key(gvk: &Gvk) -> (isize, [&str; 3]) {
    let parts = [&gvk.group, &gvk.version, &gvk.kind].map(|part| if part.is_empty() { "~" } else { part });
    (default_rank(&gvk.kind), parts)
}
