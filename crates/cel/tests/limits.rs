//! No expression panics, overflows the stack, or runs without end.

use manifix_cel::{Budget, Declaration, Environment, ErrorKind, Failure, Program, Value};
use manifix_crd::JsonSchemaProps;
use manifix_schema::Version;
use serde_json::json;

/// Compiles, prices and runs `source`.
fn run(source: &str) -> Result<Result<Value, Failure>, ErrorKind> {
    let schema = JsonSchemaProps::from_json(&json!({
        "type": "object",
        "properties": {"name": {"type": "string"}, "ports": {"type": "array", "items": {"type": "integer"}}},
    }));
    let this = Declaration::of_schema(&schema, false, Version::NEWEST).unwrap();
    let program = Program::compile(source, &Environment::of_rule(&this, Version::NEWEST)).map_err(|error| {
        assert!(source.get(error.span.range()).is_some(), "{source}");
        error.kind
    })?;
    program.cost(&this, &[]);
    let value = Value::from_json(&json!({"name": "值", "ports": [80, 443]}), &schema);
    Ok(program.evaluate(&[("self", &value)], &mut Budget::default()))
}

#[test]
fn what_is_too_deep_is_unsupported() {
    for source in [
        format!("{}true{}", "(".repeat(5000), ")".repeat(5000)),
        format!("{}1", "1 + ".repeat(5000)),
        format!("{}true", "true ? true : ".repeat(5000)),
        format!("self.name{}", ".trim()".repeat(5000)),
        format!("[1]{}", ".map(x, {x: x})".repeat(40)),
    ] {
        assert_eq!(run(&source).err(), Some(ErrorKind::Unsupported), "{}", &source[..30]);
    }
}

#[test]
fn the_deepest_expressions_fit_the_stack_of_a_browser() {
    let sources = [
        format!("{}true{}", "(".repeat(48), ")".repeat(48)),
        format!("{}true{}", "[1].all(x, ".repeat(48), ")".repeat(48)),
        format!("{}true{}", "dyn(".repeat(48), ")".repeat(48)),
        format!("'a'{} == 'a'", ".trim()".repeat(98)),
        format!("[1]{} == [1]", ".map(x, x)".repeat(97)),
        format!("{}true", "false || ".repeat(5000)),
    ];
    let all_hold = move || {
        sources
            .iter()
            .all(|source| matches!(run(source), Ok(Ok(Value::Bool(true)))))
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(all_hold);
    assert!(thread.unwrap().join().unwrap());
}

#[test]
fn what_takes_too_long_uses_up_the_budget() {
    for source in [
        format!("['a']{}", ".map(x, x + x)".repeat(60)),
        "lists.range(9000000000)".to_owned(),
        "[lists.range(2000)].all(all, all.all(x, x in all))".to_owned(),
        format!("['aaaaaaaa']{}", ".map(x, x.replace('a', x))".repeat(6)),
    ] {
        assert!(matches!(run(&source), Ok(Err(Failure::OverBudget))), "{source}");
    }
}

#[test]
fn no_run_of_tokens_panics() {
    let tokens = r#"self self.name self.ports . .? ? ( ) [ ] { } , : 1 -1 1.5 1u 'a' '%.' "\q" ' b'\xff' + - / % ! == && in
        has( .all(x, .map(x, x .size() int( duration( quantity( url( .substring( 9223372036854775807 null $ 值 `a`"#;
    let tokens: Vec<_> = tokens.split_whitespace().collect();
    let mut random = fastrand::Rng::with_seed(3);
    let mut compiled = 0;
    for _ in 0..5000 {
        let source: String = (0..random.usize(1..7))
            .map(|_| *random.choice(&tokens).unwrap())
            .collect();
        compiled += usize::from(run(&source).is_ok());
    }
    assert!((100..2500).contains(&compiled), "{compiled}");
}
