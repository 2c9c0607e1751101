//! Reads the declarations of a Go package that describe its API.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gosyn::ast::{self, Declaration, Element, Expression, Statement};

#[derive(Default)]
pub(super) struct Package {
    pub(super) types: BTreeMap<String, TypeDeclaration>,
    /// Each constant's type and value, by its name. One that has no type, such as `GroupName`, is its own type.
    pub(super) constants: BTreeMap<String, (String, Constant)>,
    /// The literals that each `APILifecycle…` method returns, by receiver and method.
    lifecycle: BTreeMap<(String, String), Vec<String>>,
}

pub(super) enum Constant {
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
            let is_machinery = name.contains("generated") && !name.contains("lifecycle");
            if name.ends_with(".go") && !name.ends_with("_test.go") && !is_machinery {
                let source = fs::read_to_string(&path)?;
                let file = gosyn::parse_source(&source).with_context(|| path.display().to_string())?;
                SourceFile::new(&source, &file, import_path).add_to(&mut package);
            }
        }
        Ok(package)
    }

    pub(super) fn lifecycle(&self, kind: &str, stage: &str) -> Option<&[String]> {
        self.lifecycle
            .get(&(kind.to_owned(), format!("APILifecycle{stage}")))
            .map(Vec::as_slice)
    }
}

struct SourceFile<'a> {
    file: &'a ast::File,
    import_path: &'a str,
    /// Each line, and its offset in chars, as gosyn counts.
    lines: Vec<(usize, &'a str)>,
}

impl<'a> SourceFile<'a> {
    fn new(source: &'a str, file: &'a ast::File, import_path: &'a str) -> Self {
        let with_offset = |offset: &mut usize, line: &'a str| {
            *offset += line.chars().count();
            Some((*offset - line.chars().count(), line.trim()))
        };
        Self {
            file,
            import_path,
            lines: source.split_inclusive('\n').scan(0, with_offset).collect(),
        }
    }

    fn add_to(&self, package: &mut Package) {
        for declaration in &self.file.decl {
            match declaration {
                Declaration::Type(declaration) => {
                    for spec in &declaration.specs {
                        let (markers, definition) = (self.markers(spec.name.pos), self.go_type(&spec.typ));
                        package
                            .types
                            .insert(spec.name.name.clone(), TypeDeclaration { markers, definition });
                    }
                }
                Declaration::Const(declaration) => {
                    package
                        .constants
                        .extend(declaration.specs.iter().filter_map(|spec| self.constant(spec)));
                }
                Declaration::Function(function) => package.lifecycle.extend(self.returned_literals(function)),
                Declaration::Variable(_) => {}
            }
        }
    }

    fn markers(&self, position: usize) -> Markers {
        let line = self.lines.partition_point(|&(start, _)| start <= position) - 1;
        let above = self.lines[..line].iter().rev().map(|&(_, text)| text);
        let comments = above.take_while(|text| text.is_empty() || text.starts_with("//"));
        Markers(
            comments
                .filter_map(|text| text.strip_prefix("// +"))
                .map(str::to_owned)
                .collect(),
        )
    }

    fn go_type(&self, expression: &Expression) -> GoType {
        let boxed = |inner| Box::new(self.go_type(inner));
        match expression {
            Expression::Ident(name) => GoType::Named(self.import_path.to_owned(), name.name.clone()),
            Expression::Selector(selector) => match self.imported(&selector.x) {
                Some(path) => GoType::Named(path, selector.sel.name.clone()),
                None => GoType::Other,
            },
            Expression::TypePointer(pointer) => GoType::Pointer(boxed(&pointer.typ)),
            Expression::TypeSlice(slice) => GoType::Slice(boxed(&slice.typ)),
            Expression::TypeMap(map) => GoType::Map(boxed(&map.val)),
            Expression::TypeStruct(body) => GoType::Struct(body.fields.iter().filter_map(|f| self.field(f)).collect()),
            _ => GoType::Other,
        }
    }

    fn imported(&self, qualifier: &Expression) -> Option<String> {
        let Expression::Ident(qualifier) = qualifier else {
            return None;
        };
        self.file.imports.iter().find_map(|import| {
            let path = import.path.value.trim_matches('"');
            let name = import
                .name
                .as_ref()
                .map_or(path.rsplit('/').next()?, |alias| &alias.name);
            (name == qualifier.name).then(|| path.to_owned())
        })
    }

    fn field(&self, field: &ast::Field) -> Option<GoField> {
        let tag = field
            .tag
            .as_ref()
            .and_then(|tag| tag.value.split("json:\"").nth(1)?.split('"').next());
        let (name, options) = tag.map_or(("", ""), |tag| tag.split_once(',').unwrap_or((tag, "")));
        let json_name = if name.is_empty() {
            field.name.first().map_or("", |name| &name.name)
        } else {
            name
        };
        (json_name != "-").then(|| GoField {
            json_name: json_name.to_owned(),
            omit_empty: options.contains("omit"),
            markers: self.markers(field.typ.pos()),
            ty: self.go_type(&field.typ),
        })
    }

    /// The name, type and value of `A T = v` or `A = T(v)`.
    fn constant(&self, spec: &ast::ConstSpec) -> Option<(String, (String, Constant))> {
        let name = spec.name.first()?;
        let (owner, value) = match (&spec.typ, spec.values.first()?) {
            (_, Expression::Call(call)) => match &*call.func {
                Expression::Ident(ty) => (ty, call.args.first()?),
                _ => return None,
            },
            (Some(Expression::Ident(ty)), value) => (ty, value),
            (None, value) => (name, value),
            _ => return None,
        };
        let value = match self.go_type(value) {
            GoType::Named(package, other) => Constant::Alias(package, other),
            _ => Constant::Literal(literals(value).pop()?),
        };
        Some((name.name.clone(), (owner.name.clone(), value)))
    }

    fn returned_literals(&self, function: &ast::FuncDecl) -> Option<((String, String), Vec<String>)> {
        let GoType::Pointer(receiver) = self.go_type(&function.recv.as_ref()?.list.first()?.typ) else {
            return None;
        };
        let GoType::Named(_, receiver) = *receiver else {
            return None;
        };
        let Statement::Return(statement) = function.body.as_ref()?.list.first()? else {
            return None;
        };
        Some((
            (receiver, function.name.name.clone()),
            statement.ret.iter().flat_map(literals).collect(),
        ))
    }
}

fn literals(expression: &Expression) -> Vec<String> {
    match expression {
        Expression::BasicLit(literal) => vec![literal.value.trim_matches('"').to_owned()],
        Expression::CompositeLit(composite) => (composite.val.values.iter())
            .flat_map(|element| {
                if let Element::Expr(value) = &element.val {
                    literals(value)
                } else {
                    Vec::new()
                }
            })
            .collect(),
        _ => Vec::new(),
    }
}
