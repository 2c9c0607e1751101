//! Changes the name, the tag or the digest of an image wherever a container has it.

use std::collections::BTreeSet;

use regex::Regex;

use crate::field_spec::FieldSpec;
use crate::limits::MAX_CANDIDATES;
use crate::resource::Resource;
use crate::selector::{compile, is_name, starts_with_name};
use crate::tree::Change;
use crate::{Fault, Image, Node, Shape};

pub(crate) struct ImageChange<'a> {
    image: &'a Image,
    /// `None` if the name has no special character.
    regex: Option<Regex>,
    pub(crate) has_matched: bool,
}

/// The images of one object. With these at hand, each further entry walks only the objects that it matches.
pub(crate) struct Images {
    references: Vec<String>,
    /// False if the walk ends at a fault, which each entry must then run into.
    is_complete: bool,
}

impl Images {
    pub(crate) fn of(resource: &mut Resource, specs: &[FieldSpec]) -> Self {
        let mut references = Vec::new();
        let walk = change_each(resource, specs, &mut |image| {
            references.push(reference_in(image)?.to_owned());
            Ok(None)
        });
        references.sort_unstable();
        references.dedup();
        Self {
            references,
            is_complete: walk.is_ok(),
        }
    }
}

/// The names that an entry which matches nothing may have meant.
pub(crate) fn candidates(images: &[Images]) -> Vec<String> {
    let mut names = BTreeSet::new();
    for reference in images.iter().flat_map(|images| &images.references) {
        names.insert(Reference::parse(reference).name);
        if names.len() == MAX_CANDIDATES {
            break;
        }
    }
    names.into_iter().map(str::to_owned).collect()
}

impl<'a> ImageChange<'a> {
    pub(crate) fn new(image: &'a Image) -> Result<Self, Fault> {
        const TAG_AND_DIGEST: &str = "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$";
        let pattern = image.name.as_ref().filter(|name| !is_name(name));
        Ok(Self {
            image,
            regex: pattern
                .map(|name| compile(name, "^", TAG_AND_DIGEST, name.place()))
                .transpose()?,
            has_matched: false,
        })
    }

    /// `images` are those of `resource`, and are kept so.
    pub(crate) fn apply(
        &mut self,
        resource: &mut Resource,
        images: &mut Images,
        specs: &[FieldSpec],
    ) -> Result<(), Fault> {
        if images.is_complete && !images.references.iter().any(|image| self.matches(image)) {
            return Ok(());
        }
        let result = change_each(resource, specs, &mut |image| self.change(image));
        *images = Images::of(resource, specs);
        result
    }

    fn matches(&self, reference: &str) -> bool {
        if let Some(regex) = &self.regex {
            return regex.is_match(reference);
        }
        let name = self.image.name.as_deref().unwrap_or_default();
        let Some(rest) = reference
            .get(name.len()..)
            .filter(|_| starts_with_name(reference, name))
        else {
            return false;
        };
        let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "_.{}-".contains(c));
        let (tag, digest) = rest.split_once("@sha256:").unwrap_or((rest, ""));
        (tag.is_empty() || tag.strip_prefix(':').is_some_and(is_word)) && is_word(digest)
    }

    fn change(&mut self, old: &Node) -> Change<Fault> {
        if !self.matches(reference_in(old)?) {
            return Ok(None);
        }
        let mut reference = Reference::parse(old.text());
        self.has_matched = true;
        let Image {
            new_name,
            new_tag,
            tag_suffix,
            digest,
            ..
        } = self.image;
        let mut suffix = "";
        if new_tag.is_some() || digest.is_some() {
            reference.tag = new_tag.as_deref().unwrap_or_default();
            reference.digest = digest.as_deref().unwrap_or_default();
        } else if let Some(tag_suffix) = tag_suffix {
            suffix = tag_suffix;
            reference.digest = "";
        }
        let mut text = new_name.as_deref().unwrap_or(reference.name).to_owned();
        for (separator, part) in [(':', &*[reference.tag, suffix].concat()), ('@', reference.digest)] {
            if !part.is_empty() {
                text.push(separator);
                text.push_str(part);
            }
        }
        let cause = [new_tag, digest, tag_suffix, new_name].into_iter().flatten().next();
        Ok(cause.map(|cause| Node::untagged(&text, cause.place()).styled_as(old)))
    }
}

type ChangeImage<'a> = dyn FnMut(&Node) -> Change<Fault> + 'a;

/// Kustomize goes over every list of containers and then over the field specs, so a `tagSuffix` is added twice.
fn change_each(resource: &mut Resource, specs: &[FieldSpec], change: &mut ChangeImage) -> Result<(), Fault> {
    if resource.id().gvk.kind == "CustomResourceDefinition" {
        return Ok(());
    }
    resource.update(in_any_containers(resource.tree(), change)?);
    for spec in specs {
        if resource.id().gvk.matches(&spec.gvk) {
            resource.update(spec.apply(resource.tree(), None, &mut |image| change(image))?);
        }
    }
    Ok(())
}

fn in_any_containers(node: &Node, change: &mut ChangeImage) -> Change<Fault> {
    node.change_children(|key, child| {
        let inner = in_any_containers(child, change)?;
        let Some(key @ ("containers" | "initContainers")) = key.filter(|_| child.is_list()) else {
            return Ok(inner);
        };
        let changed = inner.as_ref().unwrap_or(child).change_children(|_, container| {
            if !container.is_map() && !container.is_null() {
                return Err(Fault::wrong_shape(key, Shape::Map, container));
            }
            let Some(image) = container.get("image") else {
                return Ok(None);
            };
            Ok(change(image)?.map(|image| container.with("image", image)))
        })?;
        Ok(changed.or(inner))
    })
}

fn reference_in(image: &Node) -> Result<&str, Fault> {
    match image.as_scalar() {
        Some(_) => Ok(image.text()),
        None => Err(Fault::wrong_shape("image", Shape::String, image)),
    }
}

struct Reference<'a> {
    name: &'a str,
    tag: &'a str,
    digest: &'a str,
}

impl<'a> Reference<'a> {
    /// A colon before the first slash is the registry's port.
    fn parse(text: &'a str) -> Self {
        let path_start = text.find('/').unwrap_or(0);
        let split = |text: &'a str, separator| match text[path_start..].find(separator) {
            Some(offset) => (&text[..path_start + offset], &text[path_start + offset + 1..]),
            None => (text, ""),
        };
        let (tagged, digest) = split(text, '@');
        let (name, tag) = split(tagged, ':');
        Self { name, tag, digest }
    }
}
