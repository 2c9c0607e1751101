//! Generates the `DeepCopy` methods, so that the project compiles before controller-gen has ever run.

use std::collections::{BTreeSet, HashMap};

use manifix_go::ast::{self, Expression};
use manifix_go::{File, TypeDecl, receiver_type};
use serde::Serialize;

use super::gofmt::{ImportSpec, format_expression, import_lines};
use crate::syntax::{field_names, is_root};

/// How many type names, and how many levels of pointers, slices and maps, are followed for one field. It stops a type
/// that is defined in terms of itself. Past it, deepcopy follows no further, and the rest is copied shallowly.
const MAX_TYPE_DEPTH: usize = 32;

/// What the template of `zz_generated.deepcopy.go` needs.
#[derive(Serialize)]
pub(super) struct DeepCopyFile<'a> {
    types: Vec<TypeMethods<'a>>,
    /// The lines of each group of imports.
    imports: Vec<Vec<String>>,
}

#[derive(Serialize)]
struct TypeMethods<'a> {
    name: &'a str,
    /// Whether the receiver is a pointer. That of a map or a slice is not.
    by_pointer: bool,
    /// The methods to generate, which are those that the user has not written.
    methods: Vec<&'static str>,
    /// The statements of `DeepCopyInto`.
    body: Vec<String>,
}

impl<'a> DeepCopyFile<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        let generator = Generator::new(file);
        let types: Vec<_> = file
            .types()
            .filter_map(|declared| generator.type_methods(declared))
            .collect();
        let imports = imports(file, &types);
        Self { types, imports }
    }
}

/// The imports of the standard library, and then the others.
fn imports(file: &File, types: &[TypeMethods]) -> Vec<Vec<String>> {
    let is_generated = |code: &str| {
        types
            .iter()
            .flat_map(|methods| &methods.body)
            .any(|line| line.contains(code))
    };

    let mut standard = vec![ImportSpec::new("reflect")];
    for package in ["maps", "slices"] {
        if is_generated(&format!("= {package}.Clone(")) {
            standard.push(ImportSpec::new(package));
        }
    }

    let mut others = Vec::new();
    for import in file.imports() {
        // The only mention of an imported type is in a conversion, such as `(*metav1.Time)(in)`.
        if is_generated(&format!("(*{}.", import.name())) {
            others.push(ImportSpec::with_alias(&import.path, import.alias.unwrap_or_default()));
        }
    }
    if types.iter().any(|methods| methods.methods.contains(&"DeepCopyObject")) {
        others.push(ImportSpec::new("k8s.io/apimachinery/pkg/runtime"));
    }
    vec![import_lines(standard), import_lines(others)]
}

struct Generator<'a> {
    file: &'a File<'a>,
    types: HashMap<&'a str, TypeDecl<'a>>,
    /// The receiver and the name of each method that the user has written.
    existing_methods: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Generator<'a> {
    fn new(file: &'a File<'a>) -> Self {
        let mut existing_methods = BTreeSet::new();
        for function in file.functions() {
            if let Some(receiver) = receiver_type(function) {
                existing_methods.insert((receiver, function.name.name.as_str()));
            }
        }
        Self {
            file,
            types: file.types().map(|declared| (declared.name(), declared)).collect(),
            existing_methods,
        }
    }

    /// `None` for a type that needs no methods, or can have none.
    fn type_methods(&self, declared: TypeDecl<'a>) -> Option<TypeMethods<'a>> {
        let is_generic = !declared.spec.params.list.is_empty();
        if declared.spec.alias || is_generic {
            return None;
        }
        let underlying = self.underlying(&declared.spec.typ)?;
        let by_pointer = match underlying {
            Expression::TypeStruct(_) | Expression::TypeArray(_) | Expression::Selector(_) => true,
            Expression::TypeSlice(_) | Expression::TypeMap(_) => false,
            _ => return None,
        };

        let mut methods = vec!["DeepCopyInto", "DeepCopy"];
        if is_root(declared) {
            methods.push("DeepCopyObject");
        }
        methods.retain(|&method| !self.existing_methods.contains(&(declared.name(), method)));

        let mut body = Vec::new();
        if methods.contains(&"DeepCopyInto") {
            let source = if by_pointer { "*in" } else { "in" };
            body = self.deep_copy_into(underlying, source);
        }
        Some(TypeMethods {
            name: declared.name(),
            by_pointer,
            methods,
            body,
        })
    }

    /// The body of `DeepCopyInto`: a shallow copy, and then what makes it deep.
    fn deep_copy_into(&self, underlying: &'a Expression, source: &str) -> Vec<String> {
        let mut statements = vec![format!("*out = {source}")];
        if matches!(underlying, Expression::Selector(_)) {
            // A type has none of the methods of the one that it is defined as, so it has to be converted.
            let imported = format_expression(self.file, underlying);
            statements.push(format!("deepCopyImported((*{imported})(in), (*{imported})(out))"));
        } else {
            statements.extend(self.deepen(underlying, source, "*out", 0));
        }
        statements
    }

    /// Follows the names of the file's types to the first type that is not such a name.
    fn underlying(&self, mut expression: &'a Expression) -> Option<&'a Expression> {
        for _ in 0..MAX_TYPE_DEPTH {
            match self.declaration_of(expression) {
                Some(declared) => expression = &declared.spec.typ,
                None => return Some(expression),
            }
        }
        None
    }

    fn declaration_of(&self, expression: &Expression) -> Option<TypeDecl<'a>> {
        match expression {
            Expression::Ident(identifier) => self.types.get(identifier.name.as_str()).copied(),
            _ => None,
        }
    }

    /// The statements that turn `to`, which is a shallow copy of `from`, into a deep one. Empty if it already is one.
    ///
    /// `from` and `to` are Go expressions of the type `value_type`. `depth` also keeps loop variables apart.
    fn deepen(&self, value_type: &'a Expression, from: &str, to: &str, depth: usize) -> Vec<String> {
        if depth > MAX_TYPE_DEPTH {
            return Vec::new();
        }
        match value_type {
            Expression::Selector(_) => vec![format!("deepCopyImported({}, {})", address_of(from), address_of(to))],
            Expression::Ident(_) => self.deepen_named(value_type, from, to, depth),
            Expression::TypePointer(pointer) => {
                let mut statements = vec![format!("{to} = new(*{from})")];
                statements.extend(self.deepen(&pointer.typ, &format!("*{from}"), &format!("*{to}"), depth + 1));
                block(&format!("if {from} != nil"), &statements)
            }
            Expression::TypeArray(array) => self.deepen_elements(&array.typ, from, to, depth),
            Expression::TypeSlice(slice) => {
                let mut statements = vec![format!("{to} = slices.Clone({from})")];
                statements.extend(self.deepen_elements(&slice.typ, from, to, depth));
                statements
            }
            Expression::TypeMap(map) => {
                let mut statements = vec![format!("{to} = maps.Clone({from})")];
                statements.extend(self.deepen_map_values(&map.val, from, to, depth));
                statements
            }
            // controller-gen refuses a struct that has no name of its own.
            Expression::TypeStruct(body) if depth == 0 => self.deepen_fields(&body.fields, from, to),
            _ => Vec::new(),
        }
    }

    fn deepen_named(&self, name: &'a Expression, from: &str, to: &str, depth: usize) -> Vec<String> {
        let (Some(declared), Some(underlying)) = (self.declaration_of(name), self.underlying(name)) else {
            return Vec::new();
        };
        let has_no_methods = declared.spec.alias || matches!(underlying, Expression::TypePointer(_));
        match underlying {
            // A predeclared type, such as `string`.
            Expression::Ident(_) => Vec::new(),
            _ if has_no_methods => self.deepen(&declared.spec.typ, from, to, depth + 1),
            Expression::TypeFunction(_) | Expression::TypeInterface(_) | Expression::TypeChannel(_) => Vec::new(),
            _ => vec![format!("{}.DeepCopyInto({})", as_operand(from), address_of(to))],
        }
    }

    fn deepen_elements(&self, element_type: &'a Expression, from: &str, to: &str, depth: usize) -> Vec<String> {
        let index = format!("i{depth}");
        let from_element = format!("{}[{index}]", as_operand(from));
        let to_element = format!("{}[{index}]", as_operand(to));
        let statements = self.deepen(element_type, &from_element, &to_element, depth + 1);
        block(&format!("for {index} := range {from}"), &statements)
    }

    /// A map's value has no address, so it is copied to a variable, deepened there, and stored back.
    fn deepen_map_values(&self, value_type: &'a Expression, from: &str, to: &str, depth: usize) -> Vec<String> {
        let key = format!("key{depth}");
        let value = format!("value{depth}");
        let copy = format!("copy{depth}");
        let mut statements = self.deepen(value_type, &value, &copy, depth + 1);
        if statements.is_empty() {
            return statements;
        }
        statements.insert(0, format!("{copy} := {value}"));
        statements.push(format!("{}[{key}] = {copy}", as_operand(to)));
        block(&format!("for {key}, {value} := range {from}"), &statements)
    }

    fn deepen_fields(&self, fields: &'a [ast::Field], from: &str, to: &str) -> Vec<String> {
        let mut statements = Vec::new();
        for field in fields {
            for name in field_names(field).filter(|&name| name != "_") {
                statements.extend(self.deepen(&field.typ, &field_of(from, name), &field_of(to, name), 0));
            }
        }
        statements
    }
}

/// `head { body }` as lines, or nothing if the body is empty.
fn block(head: &str, body: &[String]) -> Vec<String> {
    if body.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("{head} {{")];
    lines.extend(body.iter().map(|line| format!("\t{line}")));
    lines.push("}".into());
    lines
}

/// Puts `*x` in parentheses, so that an index or a selector can follow it.
fn as_operand(value: &str) -> String {
    if value.starts_with('*') {
        format!("({value})")
    } else {
        value.into()
    }
}

/// `in.Name` for both `in` and `*in`, since Go follows one pointer by itself.
fn field_of(value: &str, field: &str) -> String {
    let owner = value.strip_prefix('*').unwrap_or(value);
    format!("{}.{field}", as_operand(owner))
}

fn address_of(value: &str) -> String {
    match value.strip_prefix('*') {
        Some(pointer) => pointer.into(),
        None => format!("&{value}"),
    }
}
