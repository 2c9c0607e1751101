//! Reads the kinds that no package has from `../facts`, which `./dev catalogue-facts` writes.

use std::fs;

use serde::Deserialize;

use crate::Result;
use crate::model::{Group, Kind, Resource, Schemas, Type};

/// Kinds of one API group.
#[derive(Deserialize)]
pub(crate) struct Facts {
    pub(crate) group: String,
    release: String,
    types: Vec<Type>,
    resources: Vec<Resource>,
}

pub(crate) fn read_all() -> Result<Vec<Facts>> {
    let mut all = Vec::new();
    for entry in fs::read_dir("facts")? {
        let file = entry?.path();
        if file.extension().is_some_and(|extension| extension == "json") {
            all.push(serde_json::from_slice(&fs::read(file)?)?);
        }
    }
    Ok(all)
}

impl Facts {
    /// Adds the kinds that `group` lacks.
    pub(crate) fn add_to(&self, group: &mut Group, schemas: &mut Schemas) {
        let offset = schemas.types.len();
        schemas
            .types
            .extend(self.types.iter().map(|ty| shifted(ty.clone(), offset)));

        let mut added: Vec<Kind> = Vec::new();
        for resource in &self.resources {
            if group.kinds.iter().any(|kind| kind.name == resource.kind) {
                continue;
            }
            match added.iter_mut().find(|kind| kind.name == resource.kind) {
                Some(kind) => kind.versions.push(resource.version.clone()),
                None => added.push(Kind {
                    name: resource.kind.clone(),
                    versions: vec![resource.version.clone()],
                    release: Some(self.release.clone()),
                }),
            }
            schemas.resources.push(Resource {
                root: resource.root + offset,
                ..resource.clone()
            });
        }
        group.kinds.extend(added);
        group.kinds.sort_by(|a, b| a.name.cmp(&b.name));
    }
}

/// `ty`, for a list that has `offset` other types before those that it refers to.
fn shifted(mut ty: Type, offset: usize) -> Type {
    match &mut ty {
        Type::List(inner) | Type::Map(inner) => *inner += offset,
        Type::Object(fields) | Type::OpenObject(fields) => {
            for field in fields {
                field.ty += offset;
            }
        }
        _ => {}
    }
    ty
}
