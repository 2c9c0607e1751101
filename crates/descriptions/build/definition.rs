//! Parses the `JsonSchema` implementation with which each of k8s-openapi's generated files ends:
//!
//! ```text
//! #[cfg(feature = "schemars")]
//! impl crate::schemars::JsonSchema for Pod {
//!     fn schema_name() -> Cow<'static, str> {
//!         "io.k8s.api.core.v1.Pod".into()
//!     }
//!
//!     fn json_schema(__gen: &mut SchemaGenerator) -> Schema {
//!         crate::schemars::json_schema!({
//!             "description": "Pod is …",
//!             "properties": {
//!                 "kind": { "description": "Kind is …", "type": "string" },
//!                 "spec": ({
//!                     let mut schema_obj = __gen.subschema_for::<PodSpec>();
//!                     schema_obj.ensure_object().insert("description".into(), "Specification of …".into());
//!                     schema_obj
//!                 }),
//!             },
//!         })
//!     }
//! }
//! ```

use syn::parse::{Parse, ParseStream};
use syn::{Expr, ExprLit, ImplItem, ItemImpl, Lit, LitStr, Stmt, Token, braced, token};

/// One type of the Kubernetes API.
pub(crate) struct Definition {
    /// Such as `io.k8s.api.core.v1.Pod`.
    pub(crate) name: String,
    pub(crate) schema: Schema,
}

/// The parts of a JSON schema that hold descriptions.
#[derive(Default)]
pub(crate) struct Schema {
    pub(crate) description: Option<String>,
    pub(crate) properties: Vec<(String, Schema)>,
}

/// The text of a file's `JsonSchema` implementation, if it has one. The rest is most of the file, and is not parsed.
pub(crate) fn find_schema_impl(source: &str) -> Option<&str> {
    let start = source.rfind(r#"#[cfg(feature = "schemars")]"#)?;
    Some(&source[start..])
}

impl Definition {
    pub(crate) fn parse(schema_impl: &str) -> crate::Result<Self> {
        let implementation: ItemImpl = syn::parse_str(schema_impl)?;
        let name = returned_by(&implementation, "schema_name").and_then(converted_string);
        let name = name.ok_or("`schema_name` does not return a string literal")?;
        let Some(Expr::Macro(call)) = returned_by(&implementation, "json_schema") else {
            return Err("`json_schema` does not return the value of a macro".into());
        };
        Ok(Self {
            name,
            schema: call.mac.parse_body()?,
        })
    }
}

/// In `json_schema!`, a schema is a JSON object, or else a Rust expression.
impl Parse for Schema {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut schema = Self::default();
        if !input.peek(token::Brace) {
            schema.description = inserted_description(&input.parse()?);
            return Ok(schema);
        }
        parse_object(input, |key, value| {
            match key.as_str() {
                "description" => schema.description = Some(value.parse::<LitStr>()?.value()),
                "properties" => schema.properties = parse_properties(value)?,
                _ => skip_value(value)?,
            }
            Ok(())
        })?;
        Ok(schema)
    }
}

fn parse_properties(input: ParseStream) -> syn::Result<Vec<(String, Schema)>> {
    let mut properties = Vec::new();
    parse_object(input, |name, value| {
        properties.push((name, value.parse()?));
        Ok(())
    })?;
    Ok(properties)
}

/// Parses `{ "key": value, … }`. `parse_value` is given each key, and must consume its value.
fn parse_object(
    input: ParseStream,
    mut parse_value: impl FnMut(String, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let entries;
    braced!(entries in input);
    while !entries.is_empty() {
        let key: LitStr = entries.parse()?;
        entries.parse::<Token![:]>()?;
        parse_value(key.value(), &entries)?;
        if !entries.is_empty() {
            entries.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

/// Any JSON value is one token tree: a literal, or a group in brackets.
fn skip_value(input: ParseStream) -> syn::Result<()> {
    input.step(|cursor| match cursor.token_tree() {
        Some((_value, rest)) => Ok(((), rest)),
        None => Err(cursor.error("expected a value")),
    })
}

/// The text of `….insert("description".into(), "…".into());`, if `expression` is a `({ … })` with that statement.
fn inserted_description(expression: &Expr) -> Option<String> {
    let Expr::Paren(parenthesized) = expression else {
        return None;
    };
    let Expr::Block(block) = &*parenthesized.expr else {
        return None;
    };
    for statement in &block.block.stmts {
        if let Stmt::Expr(Expr::MethodCall(call), _) = statement
            && call.method == "insert"
            && call.args.len() == 2
            && converted_string(&call.args[0]).is_some_and(|key| key == "description")
        {
            return converted_string(&call.args[1]);
        }
    }
    None
}

/// The expression with which the function `name` ends.
fn returned_by<'a>(implementation: &'a ItemImpl, name: &str) -> Option<&'a Expr> {
    for item in &implementation.items {
        if let ImplItem::Fn(function) = item
            && function.sig.ident == name
            && let Some(Stmt::Expr(expression, None)) = function.block.stmts.last()
        {
            return Some(expression);
        }
    }
    None
}

/// The text of `"…".into()`.
fn converted_string(expression: &Expr) -> Option<String> {
    let Expr::MethodCall(call) = expression else {
        return None;
    };
    match &*call.receiver {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text), ..
        }) => Some(text.value()),
        _ => None,
    }
}
