//! What the server makes of an object of a built-in kind before it validates and stores it.
//!
//! `decode` gives each value its one canonical form, with the `defaults` of its type. `prepare` then does what is
//! particular to a kind and to creating or updating it.

mod decode;
mod defaults;
mod fields;
mod prepare;
mod service;

use manifix_check::Checker;
use manifix_schema::{Kind, TypeId};
use serde_json::Value as Json;

pub(crate) use decode::amount_of;
pub(crate) use service::needs_health_check_port;

use crate::earlier::Earlier;

/// The server, for one kind.
#[derive(Clone, Copy)]
pub(crate) struct Server<'a> {
    pub(crate) checker: &'a Checker,
    pub(crate) kind: &'a Kind,
    pub(crate) root: TypeId,
}

impl Server<'_> {
    /// What is stored, as far as that can be known.
    pub(crate) fn stored(self, earlier: &Earlier) -> Json {
        if earlier.is_live {
            self.decode(earlier.object.clone())
        } else {
            self.created(earlier.object.clone())
        }
    }

    /// What would be stored of `manifest` if its object did not exist.
    pub(crate) fn created(self, mut manifest: Json) -> Json {
        fields::remove(&mut manifest, "status");
        let mut object = self.decode(manifest);
        prepare::for_creation(self, &mut object);
        object
    }

    /// What the server validates when a patch has made `merged` of `stored`.
    pub(crate) fn updated(self, merged: Json, stored: &Json) -> Json {
        let mut object = self.decode(merged);
        prepare::for_update(self, &mut object, stored);
        object
    }

    fn decode(self, mut object: Json) -> Json {
        // With its feature gate off, a source in another namespace is dropped as a whole.
        if let Some(spec) = object.get_mut("spec")
            && spec["dataSourceRef"]["namespace"]
                .as_str()
                .is_some_and(|namespace| !namespace.is_empty())
        {
            fields::remove(spec, "dataSourceRef");
        }
        decode::decode(self.checker, self.root, &mut object);
        object
    }

    fn since(self, minor: u8) -> bool {
        self.checker.schema().version.minor() >= minor
    }
}
