//! The structure walk: pairs each node with its type, as the server's strict decoder does, and runs the rules' hooks.

use manifix_schema::{Field, Object, Schema, Type, TypeId};
use manifix_yaml::{Entry, Node};

use crate::context::Ancestor;
use crate::extension::Extension;
use crate::hooks::{self, BoundHook, HookTable, Place};
use crate::rules::structure::{invalid_enum, kind, missing_field, unknown_field, wrong_type};
use crate::rules::warnings::{duplicate_key, ignored_field};
use crate::{Checker, Context, Finding, catalogued, fits};

/// The findings of the document that has this `root`, in the order of the text.
pub(crate) fn check<'a>(
    checker: &'a Checker,
    extension: Option<&'a dyn Extension>,
    root: Node<'a>,
) -> Vec<Finding<'a>> {
    let schema = &checker.schema;
    let cx = Context {
        schema,
        root,
        kind: None,
        // Any rule would do, because it is set before each hook.
        rule: wrong_type::RULE.id(),
        ancestors: Vec::new(),
        findings: Vec::new(),
        discarded: Vec::new(),
    };
    let mut walk = Walk {
        schema,
        hooks: &checker.hooks,
        extension,
        cx,
        ignores_unknown_fields: false,
        hooked_fields: Vec::new(),
    };
    let id = schema.document_type.unwrap_or(schema.any_kind);
    let ty = schema.document_type.map_or(&Type::Resource, |id| &schema[id]);
    walk.visit_as(root, ty, id, Mode::Validate);
    walk.run_hooks(schema.any_kind, Place::Document, root);

    let mut findings = walk.cx.findings;
    if schema.document_type.is_some() {
        findings.extend(duplicate_key::errors(root));
    }
    findings.sort_by_key(|finding| finding.span);
    // An aliased node is walked once for each use, and so has its findings several times.
    findings.dedup_by(|later, earlier| later.repeats(earlier));
    findings
}

/// How closely the server looks at a part of an object.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Validate,
    /// Only types and unknown fields matter, as in `status`. No hook runs.
    DecodeOnly,
}

struct Walk<'a> {
    schema: &'a Schema,
    hooks: &'a HookTable,
    extension: Option<&'a dyn Extension>,
    cx: Context<'a>,
    /// Set below a [`Type::Either`], whose decoder skips unknown fields even in strict mode.
    ignores_unknown_fields: bool,
    /// The fields of the open objects whose hooks have yet to run. Those of the innermost come last.
    hooked_fields: Vec<HookedField<'a>>,
}

#[derive(Clone, Copy)]
struct HookedField<'a> {
    value: Node<'a>,
    ty: TypeId,
    hooks: &'a [BoundHook],
}

impl<'a> Walk<'a> {
    /// Checks `node` and all below it. If `declared` is a [`Type::Either`], picks the alternative that fits.
    fn visit(&mut self, node: Node<'a>, declared: TypeId, mode: Mode) {
        let id = self
            .schema
            .narrow(declared, |alternative| fits(node.value(), alternative));
        let is_alternative = id != declared;

        let outer_setting = self.ignores_unknown_fields;
        self.ignores_unknown_fields = outer_setting || is_alternative;
        self.visit_as(node, &self.schema[id], id, mode);
        self.ignores_unknown_fields = outer_setting;
    }

    fn visit_as(&mut self, node: Node<'a>, ty: &'a Type, id: TypeId, mode: Mode) {
        if !fits(node.value(), ty) {
            self.cx.findings.push(wrong_type::finding(self.schema, node, id));
            return;
        }
        match ty {
            Type::Resource => self.visit_resource(node),
            Type::Object(object) => self.visit_object(node, object, id, mode),
            Type::List(item_type) => {
                for item in node.items() {
                    self.visit(item, *item_type, mode);
                }
            }
            Type::Map(value_type) => {
                for entry in node.entries() {
                    self.visit(entry.value, *value_type, mode);
                }
            }
            Type::Enum(choices) if mode == Mode::Validate => {
                self.cx.findings.extend(invalid_enum::check(node, choices));
            }
            _ => {}
        }
    }

    /// Checks a Kubernetes object, which names its own type: the root of the document, or an item of a List.
    fn visit_resource(&mut self, node: Node<'a>) {
        let first_finding = self.cx.findings.len();
        let resolution = kind::resolve(self.schema, node);
        self.cx.findings.extend(resolution.finding);
        let kind = kind::of(self.schema, node);

        // To the rules, an item of a List is an object of its own, with nothing around it.
        let outer_root = std::mem::replace(&mut self.cx.root, node);
        let outer_kind = std::mem::replace(&mut self.cx.kind, kind.filter(|kind| !kind.custom));
        let outer_ancestors = std::mem::take(&mut self.cx.ancestors);

        self.visit(node, resolution.ty, Mode::Validate);
        if resolution.ty != self.schema.list_kind {
            self.run_hooks(self.schema.any_kind, Place::Resource, node);
        }
        self.cx.forget_discarded(first_finding);
        if let (Some(extension), Some(kind)) = (self.extension, kind) {
            for finding in extension.check(self.schema, node, kind, self.cx.is_error_free(node)) {
                self.cx.push(finding);
            }
        }
        catalogued::revise(self.schema, node, &mut self.cx.findings[first_finding..]);

        self.cx.root = outer_root;
        self.cx.kind = outer_kind;
        self.cx.ancestors = outer_ancestors;
    }

    /// Checks a value of a Go struct: first what is in its fields, then each field, then the object as a whole.
    fn visit_object(&mut self, node: Node<'a>, object: &'a Object, id: TypeId, mode: Mode) {
        self.cx.ancestors.push(Ancestor { node, ty: object });
        let first_hooked = self.hooked_fields.len();
        for entry in node.entries() {
            self.visit_entry(entry, object, id, mode);
        }
        if mode == Mode::Validate {
            for field in &object.fields {
                if field.required {
                    self.cx.findings.extend(missing_field::check(self.schema, node, field));
                }
            }
            for index in first_hooked..self.hooked_fields.len() {
                self.run_field_hooks(self.hooked_fields[index]);
            }
        }
        self.hooked_fields.truncate(first_hooked);
        self.cx.ancestors.pop();

        if mode == Mode::Validate {
            self.run_hooks(id, Place::Object, node);
        }
    }

    /// Checks one entry of a map whose type is `object`, which has this `id`.
    fn visit_entry(&mut self, entry: Entry<'a>, object: &Object, id: TypeId, mode: Mode) {
        let Some(index) = object.field_index(entry.name()) else {
            if !object.open {
                self.report_unknown_field(entry, id);
            }
            return;
        };
        let field = &object.fields[index];
        if self.is_absent(entry.value, field) {
            return;
        }
        let hooks = self.hooks.of_field(self.schema, id, index);
        if !hooks.is_empty() && !field.unvalidated {
            self.hooked_fields.push(HookedField {
                value: entry.value,
                ty: field.ty,
                hooks,
            });
        }
        let is_never_validated = field.unvalidated || hooks::is_disabled(hooks);
        let mode = if is_never_validated { Mode::DecodeOnly } else { mode };
        self.visit(entry.value, field.ty, mode);
    }

    fn report_unknown_field(&mut self, entry: Entry<'a>, parent: TypeId) {
        let finding = if self.ignores_unknown_fields {
            ignored_field::finding(entry, parent)
        } else {
            unknown_field::finding(self.schema, entry, parent)
        };
        self.cx.findings.push(finding);
    }

    /// Null is absent. So is an empty string, unless the field is a pointer in Go.
    fn is_absent(&self, value: Node, field: &Field) -> bool {
        if !field.keeps_empty && value.as_str().is_some_and(str::is_empty) {
            return matches!(self.schema[field.ty], Type::String | Type::Enum(_));
        }
        value.is_null()
    }

    fn run_field_hooks(&mut self, field: HookedField<'a>) {
        let is_disabled = hooks::is_disabled(field.hooks);
        for hook in field.hooks {
            match hook.place {
                Place::DisabledField(_) => self.run(hook, field.value),
                _ if is_disabled => {}
                Place::Members(_) => self.run_on_members(hook, field.value, field.ty),
                _ => self.run_if_decodes(hook, field.value, field.ty),
            }
        }
    }

    fn run_on_members(&mut self, hook: &BoundHook, collection: Node<'a>, ty: TypeId) {
        match self.schema[ty] {
            Type::List(item_type) => {
                for item in collection.items() {
                    self.run_if_decodes(hook, item, item_type);
                }
            }
            Type::Map(value_type) => {
                for entry in collection.entries() {
                    self.run_if_decodes(hook, entry.value, value_type);
                }
            }
            _ => {}
        }
    }

    /// Runs each hook that the type `id` has at `place`.
    fn run_hooks(&mut self, id: TypeId, place: Place, node: Node<'a>) {
        for hook in self.hooks.of(self.schema, id) {
            if hook.place == place {
                self.run(hook, node);
            }
        }
    }

    fn run_if_decodes(&mut self, hook: &BoundHook, node: Node<'a>, declared: TypeId) {
        let id = self
            .schema
            .narrow(declared, |alternative| fits(node.value(), alternative));
        if fits(node.value(), &self.schema[id]) {
            self.run(hook, node);
        }
    }

    fn run(&mut self, hook: &BoundHook, node: Node<'a>) {
        self.cx.rule = hook.rule;
        (hook.run)(&mut self.cx, node);
    }
}
