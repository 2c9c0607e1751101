//! The structure walk: pairs each node with its type, as the server's strict decoder does, and runs the rules' hooks.

use manifix_schema::{Field, Object, Schema, Type, TypeId};
use manifix_yaml::Node;

use crate::extension::Extension;
use crate::hooks::{BoundHook, HookTable, Place};
use crate::rules::structure::{invalid_enum, kind, missing_field, unknown_field, wrong_type};
use crate::rules::warnings::ignored_field;
use crate::{Checker, Context, Finding, fits};

pub(crate) fn check<'a>(checker: &'a Checker, root: Node<'a>) -> Vec<Finding<'a>> {
    let (schema, hooks, extension) = (&checker.schema, &*checker.hooks, checker.extension.as_deref());
    let rule = wrong_type::RULE.id();
    let cx = Context {
        schema,
        root,
        kind: None,
        rule,
        ancestors: Vec::new(),
        findings: Vec::new(),
    };
    let mut walk = Walk {
        schema,
        hooks,
        extension,
        cx,
        is_lenient: false,
    };
    walk.value(root, &Type::Resource, schema.any_kind, Depth::Validated);
    walk.run_all(hooks.of(schema.any_kind), Place::Document, root);
    let mut findings = walk.cx.findings;
    // An aliased node is walked once for each use.
    findings.sort_by_key(|finding| finding.span);
    findings.dedup_by(|a, b| a.repeats(b));
    findings
}

/// How closely the server looks at a part of an object.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Validated,
    OnlyDecoded,
}

struct Walk<'a> {
    schema: &'a Schema,
    hooks: &'a HookTable,
    extension: Option<&'a dyn Extension>,
    cx: Context<'a>,
    /// Below a [`Type::Either`], whose decoder skips unknown fields even in strict mode.
    is_lenient: bool,
}

impl<'a> Walk<'a> {
    fn node(&mut self, node: Node<'a>, declared: TypeId, depth: Depth) {
        let id = self
            .schema
            .narrow(declared, |alternative| fits(node.value(), alternative));
        let was_lenient = self.is_lenient;
        self.is_lenient |= id != declared;
        self.value(node, &self.schema[id], id, depth);
        self.is_lenient = was_lenient;
    }

    fn value(&mut self, node: Node<'a>, ty: &'a Type, id: TypeId, depth: Depth) {
        if !fits(node.value(), ty) {
            return self.cx.findings.push(wrong_type::finding(self.schema, node, id));
        }
        match ty {
            Type::Resource => self.resource(node),
            Type::Object(object) => self.object(node, object, id, depth),
            Type::List(item) => node.items().for_each(|child| self.node(child, *item, depth)),
            Type::Map(value) => node.entries().for_each(|entry| self.node(entry.value, *value, depth)),
            Type::Enum(choices) if depth == Depth::Validated => {
                self.cx.findings.extend(invalid_enum::check(node, choices))
            }
            _ => {}
        }
    }

    fn resource(&mut self, node: Node<'a>) {
        let (root, finding) = kind::resolve(self.schema, node);
        self.cx.findings.extend(finding);
        let outer = (self.cx.root, self.cx.kind, std::mem::take(&mut self.cx.ancestors));
        let kind = kind::of(self.schema, node);
        (self.cx.root, self.cx.kind) = (node, kind.filter(|kind| !kind.custom));
        self.node(node, root, Depth::Validated);
        if root != self.schema.list_kind {
            self.run_all(self.hooks.of(self.schema.any_kind), Place::Resource, node);
        }
        if let (Some(extension), Some(kind)) = (self.extension, kind) {
            let findings = extension.check(self.schema, node, kind, self.cx.is_error_free(node));
            findings.into_iter().for_each(|finding| self.cx.push(finding));
        }
        (self.cx.root, self.cx.kind, self.cx.ancestors) = outer;
    }

    fn object(&mut self, node: Node<'a>, object: &'a Object, id: TypeId, depth: Depth) {
        let hooks = self.hooks.of(id);
        let depth_of = |index: usize| {
            let is_skipped = object.fields[index].unvalidated || is_disabled(hooks, index);
            if is_skipped { Depth::OnlyDecoded } else { depth }
        };
        self.cx.ancestors.push((node, object));
        for entry in node.entries() {
            match object.field_index(entry.name()) {
                Some(index) if self.is_absent(entry.value, &object.fields[index]) => {}
                Some(index) => self.node(entry.value, object.fields[index].ty, depth_of(index)),
                None if object.open => {}
                None if self.is_lenient => self.cx.findings.push(ignored_field::finding(entry, id)),
                None => self.cx.findings.push(unknown_field::finding(self.schema, entry, id)),
            }
        }
        if depth == Depth::Validated {
            for field in object.fields.iter().filter(|field| field.required) {
                self.cx.findings.extend(missing_field::check(self.schema, node, field));
            }
            self.run_field_hooks(node, object, hooks);
        }
        self.cx.ancestors.pop();
        if depth == Depth::Validated {
            self.run_all(hooks, Place::Object, node);
        }
    }

    /// Without a pointer, the server cannot tell an empty string from an absent one.
    fn is_absent(&self, value: Node, field: &Field) -> bool {
        let is_text = || matches!(self.schema[field.ty], Type::String | Type::Enum(_));
        value.is_null() || (value.as_str() == Some("") && !field.keeps_empty && is_text())
    }

    fn run_field_hooks(&mut self, node: Node<'a>, object: &Object, hooks: &[BoundHook]) {
        if hooks.is_empty() {
            return;
        }
        for entry in node.entries() {
            let Some(index) = object.field_index(entry.name()) else {
                continue;
            };
            let (field, value) = (&object.fields[index], entry.value);
            if field.unvalidated || self.is_absent(value, field) {
                continue;
            }
            if is_disabled(hooks, index) {
                self.run_all(hooks, Place::Disabled(index), value);
                continue;
            }
            for hook in hooks {
                match (hook.place, &self.schema[field.ty]) {
                    (Place::Field(at), _) if at == index => self.run_if_decoded(hook, value, field.ty),
                    (Place::Members(at), Type::List(item)) if at == index => {
                        value
                            .items()
                            .for_each(|member| self.run_if_decoded(hook, member, *item));
                    }
                    (Place::Members(at), Type::Map(item)) if at == index => {
                        value
                            .entries()
                            .for_each(|entry| self.run_if_decoded(hook, entry.value, *item));
                    }
                    _ => {}
                }
            }
        }
    }

    fn run_all(&mut self, hooks: &[BoundHook], place: Place, node: Node<'a>) {
        hooks
            .iter()
            .filter(|hook| hook.place == place)
            .for_each(|hook| self.run(hook, node));
    }

    fn run_if_decoded(&mut self, hook: &BoundHook, node: Node<'a>, declared: TypeId) {
        let decodes = |ty: &Type| fits(node.value(), ty);
        if decodes(&self.schema[self.schema.narrow(declared, decodes)]) {
            self.run(hook, node);
        }
    }

    fn run(&mut self, hook: &BoundHook, node: Node<'a>) {
        self.cx.rule = hook.rule;
        (hook.run)(&mut self.cx, node);
    }
}

fn is_disabled(hooks: &[BoundHook], field: usize) -> bool {
    hooks.iter().any(|hook| hook.place == Place::Disabled(field))
}
