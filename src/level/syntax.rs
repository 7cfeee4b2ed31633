//! Parses a level file into its syntax tree.

use ron2::ast::{Expr, StructBody, StructField, TupleElement};

use super::hints;
use super::problem::Problem;
use super::tokens::{range, tokens};
use super::tree::{Item, Kind, Node};

/// Far more than the largest map with thousands of tiles needs; a tree of millions would take gigabytes.
const MAX_TOKENS: usize = 1_000_000;

pub(crate) fn parse(text: &str) -> Result<Node, Problem> {
    if let Some(token) = tokens(text).nth(MAX_TOKENS) {
        return Err(Problem::new(token, "the file has more than a million values and marks"));
    }
    if let Some(comment) = text.find("//").filter(|_| text.contains('\r') && !text.contains('\n')) {
        let problem = Problem::new(comment..comment + 2, "the lines end in CR alone, so this comment never ends");
        return Err(problem.help("save the file with LF or CRLF line ends"));
    }
    let masked = without_bare_points(text);
    let document = ron2::ast::parse_document(&masked).map_err(|error| hints::explain(text, &error))?;
    let empty = || Problem::new(0..0, "the file holds no level").help(r#"the smallest level is (map: ["SG"])"#);
    document.value.as_ref().map(convert).ok_or_else(empty)
}

/// `ron` reads `.5` and `1.`, and `ron2` does not. A zero in place of the point leaves every place as it is.
fn without_bare_points(text: &str) -> String {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let mut masked = text.to_owned();
    for point in tokens(text).filter(|token| &text[token.clone()] == ".") {
        if text[..point.start].ends_with(is_digit) || text[point.end..].starts_with(is_digit) {
            masked.replace_range(point, "0");
        }
    }
    masked
}

fn convert(expr: &Expr) -> Node {
    let item = |key, value, comma: Option<ron2::Span>| Item {
        key,
        value: convert(value),
        comma: comma.map(|comma| comma.end_offset),
    };
    let elements = |elements| <[TupleElement]>::iter(elements).map(|it| item(None, &it.expr, it.comma)).collect();
    let fields = |fields| {
        let key = |StructField { name, .. }: &StructField| Node {
            span: range(&name.span),
            kind: Kind::Word,
            name: Some(name.name.to_string()),
            items: Vec::new(),
        };
        <[StructField]>::iter(fields).map(|it| item(Some(key(it)), &it.value, it.comma)).collect()
    };
    let (kind, items) = match expr {
        Expr::Number(_) => (Kind::Number, Vec::new()),
        Expr::Bool(_) => (Kind::Bool, Vec::new()),
        Expr::Char(symbol) => (Kind::Char(symbol.value), Vec::new()),
        Expr::String(text) => (Kind::Text(text.value.clone()), Vec::new()),
        Expr::Seq(list) => (Kind::List, list.items.iter().map(|it| item(None, &it.expr, it.comma)).collect()),
        Expr::Map(map) => {
            (Kind::Map, map.entries.iter().map(|it| item(Some(convert(&it.key)), &it.value, it.comma)).collect())
        }
        Expr::Unit(_) => (Kind::Round, Vec::new()),
        Expr::Tuple(tuple) => (Kind::Round, elements(&tuple.elements)),
        Expr::AnonStruct(body) => (Kind::Round, fields(&body.fields)),
        Expr::Struct(named) => match &named.body {
            None => (Kind::Word, Vec::new()),
            Some(StructBody::Tuple(body)) => (Kind::Round, elements(&body.elements)),
            Some(StructBody::Fields(body)) => (Kind::Round, fields(&body.fields)),
        },
        Expr::Option(option) => match &option.value {
            None => (Kind::Word, Vec::new()),
            Some(inner) => (Kind::Round, vec![item(None, &inner.expr, None)]),
        },
        _ => (Kind::Other, Vec::new()),
    };
    let name = match expr {
        Expr::Struct(named) => Some(named.name.name.to_string()),
        Expr::Option(option) => Some(if option.value.is_some() { "Some" } else { "None" }.to_owned()),
        _ => None,
    };
    Node { span: range(expr.span()), kind, name, items }
}
