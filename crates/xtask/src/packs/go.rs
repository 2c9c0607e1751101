//! Reads the declarations of a Go package that describe its API.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gosyn::ast::{self, Declaration, Element, Expression, Statement};

#[derive(Default)]
pub(super) struct Package {
    pub(super) types: BTreeMap<String, TypeDeclaration>,
    pub(super) constants: BTreeMap<String, Constant>,
    /// The literals that each `APILifecycle…` method returns, by receiver and method.
    lifecycle: BTreeMap<(String, String), Vec<String>>,
}

pub(super) struct Constant {
    /// A constant that has no type, such as `GroupName`, has its own name here.
    pub(super) type_name: String,
    pub(super) value: ConstantValue,
}

pub(super) enum ConstantValue {
    Literal(String),
    /// The import path and name of another constant.
    Alias(String, String),
}

pub(super) struct TypeDeclaration {
    pub(super) markers: Markers,
    pub(super) definition: GoType,
}

pub(super) enum GoType {
    /// Import path and name. Builtins are filed under the package that uses them.
    Named(String, String),
    Pointer(Box<GoType>),
    Slice(Box<GoType>),
    Map(Box<GoType>),
    Struct(Vec<GoField>),
    Other,
}

pub(super) struct GoField {
    /// Empty for an inlined struct.
    pub(super) json_name: String,
    pub(super) omit_empty: bool,
    pub(super) markers: Markers,
    pub(super) ty: GoType,
    /// All that stands between the backticks.
    tag: String,
}

impl GoField {
    pub(super) fn is_merged(&self) -> bool {
        tag_value(&self.tag, "patchStrategy").is_some_and(|strategies| strategies.split(',').any(|one| one == "merge"))
    }

    /// Kustomize prefers the keys of server-side apply, such as a port and its protocol, to the patch's own.
    pub(super) fn merge_keys(&self) -> Vec<&str> {
        let markers = self.markers.0.iter().rev();
        let map_keys = Vec::from_iter(markers.filter_map(|marker| marker.strip_prefix("listMapKey=")));
        if map_keys.is_empty() {
            Vec::from_iter(tag_value(&self.tag, "patchMergeKey"))
        } else {
            map_keys
        }
    }
}

/// The `// +marker` lines above a declaration.
pub(super) struct Markers(Vec<String>);

impl Markers {
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|marker| marker.split('=').next() == Some(name))
    }
}

impl Package {
    pub(super) fn read(folder: &Path, import_path: &str) -> Result<Self> {
        let mut package = Self::default();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_generated_helper = name.contains("generated") && !name.contains("lifecycle");
            if name.ends_with(".go") && !name.ends_with("_test.go") && !is_generated_helper {
                let source = fs::read_to_string(&path)?;
                let file = gosyn::parse_source(&source).with_context(|| path.display().to_string())?;
                SourceFile::new(&source, &file, import_path).add_to(&mut package);
            }
        }
        Ok(package)
    }

    /// What the method `APILifecycle{stage}` of a kind returns, such as `1, 22` for the stage `Removed`.
    pub(super) fn lifecycle(&self, kind: &str, stage: &str) -> Option<&[String]> {
        let key = (kind.to_owned(), format!("APILifecycle{stage}"));
        self.lifecycle.get(&key).map(Vec::as_slice)
    }
}

struct SourceFile<'a> {
    file: &'a ast::File,
    import_path: &'a str,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    /// In chars, as gosyn counts.
    start: usize,
    trimmed: &'a str,
}

impl<'a> SourceFile<'a> {
    fn new(source: &'a str, file: &'a ast::File, import_path: &'a str) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        for line in source.split_inclusive('\n') {
            lines.push(Line {
                start,
                trimmed: line.trim(),
            });
            start += line.chars().count();
        }
        Self {
            file,
            import_path,
            lines,
        }
    }

    fn add_to(&self, package: &mut Package) {
        for declaration in &self.file.decl {
            match declaration {
                Declaration::Type(declaration) => {
                    for spec in &declaration.specs {
                        let markers = self.markers_above(spec.name.pos);
                        let definition = self.go_type(&spec.typ);
                        package
                            .types
                            .insert(spec.name.name.clone(), TypeDeclaration { markers, definition });
                    }
                }
                Declaration::Const(declaration) => {
                    for spec in &declaration.specs {
                        if let Some(constant) = self.constant(spec) {
                            package.constants.insert(spec.name[0].name.clone(), constant);
                        }
                    }
                }
                Declaration::Function(function) => {
                    if let Some(receiver) = self.pointer_receiver(function)
                        && let Some(literals) = returned_literals(function)
                    {
                        package
                            .lifecycle
                            .insert((receiver, function.name.name.clone()), literals);
                    }
                }
                Declaration::Variable(_) => {}
            }
        }
    }

    fn markers_above(&self, position: usize) -> Markers {
        let own_line = self.lines.partition_point(|line| line.start <= position) - 1;
        let mut markers = Vec::new();
        for line in self.lines[..own_line].iter().rev() {
            if let Some(marker) = line.trimmed.strip_prefix("// +") {
                markers.push(marker.to_owned());
            } else if !line.trimmed.is_empty() && !line.trimmed.starts_with("//") {
                break;
            }
        }
        Markers(markers)
    }

    fn go_type(&self, expression: &Expression) -> GoType {
        let boxed = |inner| Box::new(self.go_type(inner));
        match expression {
            Expression::Ident(name) => GoType::Named(self.import_path.to_owned(), name.name.clone()),
            Expression::Selector(selector) => match self.import_path_of(&selector.x) {
                Some(path) => GoType::Named(path, selector.sel.name.clone()),
                None => GoType::Other,
            },
            Expression::TypePointer(pointer) => GoType::Pointer(boxed(&pointer.typ)),
            Expression::TypeSlice(slice) => GoType::Slice(boxed(&slice.typ)),
            Expression::TypeMap(map) => GoType::Map(boxed(&map.val)),
            Expression::TypeStruct(body) => {
                let fields = body.fields.iter().filter_map(|field| self.field(field));
                GoType::Struct(fields.collect())
            }
            _ => GoType::Other,
        }
    }

    /// The package that `qualifier` stands for in a name such as `metav1.Time`.
    fn import_path_of(&self, qualifier: &Expression) -> Option<String> {
        let Expression::Ident(qualifier) = qualifier else {
            return None;
        };
        for import in &self.file.imports {
            let path = import.path.value.trim_matches('"');
            let name = match &import.name {
                Some(alias) => alias.name.as_str(),
                None => path.rsplit('/').next()?,
            };
            if name == qualifier.name {
                return Some(path.to_owned());
            }
        }
        None
    }

    /// `None` for a field that JSON leaves out.
    fn field(&self, field: &ast::Field) -> Option<GoField> {
        let whole_tag = field.tag.as_ref().map_or("", |tag| &tag.value);
        let tag = tag_value(whole_tag, "json").unwrap_or_default();
        let (tag_name, options) = tag.split_once(',').unwrap_or((tag, ""));
        let json_name = match tag_name {
            "-" => return None,
            "" => field.name.first().map_or("", |name| &name.name),
            _ => tag_name,
        };
        Some(GoField {
            json_name: json_name.to_owned(),
            omit_empty: options.contains("omit"),
            markers: self.markers_above(field.typ.pos()),
            ty: self.go_type(&field.typ),
            tag: whole_tag.to_owned(),
        })
    }

    /// Reads `A T = v`, `A = T(v)` or `A = v`.
    fn constant(&self, spec: &ast::ConstSpec) -> Option<Constant> {
        let name = spec.name.first()?;
        let (ty, expression) = match (&spec.typ, spec.values.first()?) {
            (_, Expression::Call(conversion)) => match &*conversion.func {
                Expression::Ident(ty) => (ty, conversion.args.first()?),
                _ => return None,
            },
            (Some(Expression::Ident(ty)), expression) => (ty, expression),
            (None, expression) => (name, expression),
            _ => return None,
        };
        // The name of another constant is written as that of a type is.
        let value = match self.go_type(expression) {
            GoType::Named(package, other) => ConstantValue::Alias(package, other),
            _ => ConstantValue::Literal(literals(expression).pop()?),
        };
        Some(Constant {
            type_name: ty.name.clone(),
            value,
        })
    }

    /// The `T` of a method that is declared on `*T`.
    fn pointer_receiver(&self, function: &ast::FuncDecl) -> Option<String> {
        let receiver = function.recv.as_ref()?.list.first()?;
        if let GoType::Pointer(target) = self.go_type(&receiver.typ)
            && let GoType::Named(_, name) = *target
        {
            return Some(name);
        }
        None
    }
}

/// What stands between the quotes of `KEY:"..."` in a field's tag.
fn tag_value<'a>(tag: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = tag.split_once(&format!("{key}:\""))?;
    rest.split('"').next()
}

/// The literals that a function returns, if its first statement is a `return`.
fn returned_literals(function: &ast::FuncDecl) -> Option<Vec<String>> {
    let Statement::Return(statement) = function.body.as_ref()?.list.first()? else {
        return None;
    };
    Some(statement.ret.iter().flat_map(literals).collect())
}

/// A literal itself, or those in a composite literal, without their quotes.
fn literals(expression: &Expression) -> Vec<String> {
    match expression {
        Expression::BasicLit(literal) => vec![literal.value.trim_matches('"').to_owned()],
        Expression::CompositeLit(composite) => {
            let mut found = Vec::new();
            for element in &composite.val.values {
                if let Element::Expr(value) = &element.val {
                    found.extend(literals(value));
                }
            }
            found
        }
        _ => Vec::new(),
    }
}
