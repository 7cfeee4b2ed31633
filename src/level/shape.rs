//! Holds a syntax tree against the format, so that a wrong name, kind or range gets an error at its own place.

use std::collections::HashSet;

use super::Item;
use super::problem::{Problem, excerpt};
use super::tree::{Kind, Node};
use crate::learn::{self, Field};
use crate::words::nearest;

/// What may stand at some place in a level.
#[derive(Clone, Copy)]
enum Shape {
    Text,
    Item,
    Char,
    Bool,
    /// A number in a range, or the name of an algorithm or the like.
    Setting(learn::Kind),
    /// `None`, or the inner shape.
    Optional(&'static Shape),
    /// One of these names, some with a value in brackets.
    Choice(&'static [(&'static str, Option<Shape>)]),
    /// Named fields in round brackets, and the name that may stand before them.
    Fields(&'static str, &'static [(&'static str, Shape)]),
    /// A list, what to call an entry, and an example of the whole.
    List(&'static Shape, &'static str, &'static str),
    Learning,
    Tiles,
}

const AMOUNT: Shape = Shape::Setting(learn::Kind::AMOUNT);
const CHANCE: Option<Shape> = Some(Shape::Setting(learn::Kind::SHARE));
const STRENGTH: Option<Shape> = Some(Shape::Setting(learn::Kind::Count(0, u32::MAX as u64)));
const WIND: Shape = Shape::Choice(&[("Up", STRENGTH), ("Down", STRENGTH), ("Left", STRENGTH), ("Right", STRENGTH)]);

const SLIP: Shape = Shape::Optional(&Shape::Choice(&[("Sideways", CHANCE), ("Anywhere", CHANCE)]));
const SIDE: Shape = Shape::Choice(&[("Up", None), ("Down", None), ("Left", None), ("Right", None)]);
const ACT: Shape = Shape::Choice(&[
    ("Up", None),
    ("Down", None),
    ("Left", None),
    ("Right", None),
    ("UpLeft", None),
    ("UpRight", None),
    ("DownLeft", None),
    ("DownRight", None),
    ("Stay", None),
    ("PickUp", None),
    ("DropOff", None),
]);
const ROWS: Shape = Shape::List(&Shape::Text, "a row", r#"map: ["S..", "..G"], with each row in double quotes"#);
const PASSENGER: Shape =
    Shape::Fields("Passenger", &[("stops", Shape::Text), ("delivery_reward", AMOUNT), ("mistake_reward", AMOUNT)]);
const CHANGE: Shape =
    Shape::Fields("Change", &[("at_step", Shape::Setting(learn::Kind::Count(1, u64::MAX))), ("map", ROWS)]);
const TILE_FIELDS: &[(&str, Shape)] = &[
    ("reward", Shape::Optional(&AMOUNT)),
    ("effect", Shape::Optional(&Shape::Choice(&[("End", None), ("Restart", None), ("Teleport", Some(Shape::Char))]))),
    ("on", Shape::Choice(&[("Enter", None), ("Leave", None)])),
    ("wind", Shape::Optional(&WIND)),
    ("start", Shape::Bool),
    ("slip", SLIP),
    ("gusty", Shape::Bool),
    ("fence", Shape::List(&SIDE, "a side", "fence: [Right, Down]")),
    ("once", Shape::Bool),
    ("gives", Shape::Optional(&Shape::Item)),
    ("needs", Shape::Optional(&Shape::Item)),
];

const LEVEL_FIELDS: &[(&str, Shape)] = &[
    ("name", Shape::Text),
    ("about", Shape::Text),
    ("map", ROWS),
    ("tiles", Shape::Tiles),
    ("step_reward", AMOUNT),
    ("bump_reward", Shape::Optional(&AMOUNT)),
    ("slip", SLIP),
    ("actions", Shape::List(&ACT, "an action", "actions: [Up, Down, Left, Right]")),
    ("passenger", Shape::Optional(&PASSENGER)),
    ("changes", Shape::List(&CHANGE, "a change", r#"changes: [(at_step: 1000, map: ["S.G"])]"#)),
    ("learning", Shape::Learning),
];

pub(super) fn check(tree: &Node, text: &str) -> Result<(), Problem> {
    Checker { text }.value(tree, Shape::Fields("Level", LEVEL_FIELDS), "a level")?;
    let changes = tree.field("changes").into_iter().flat_map(|changes| &changes.items).map(|item| &item.value);
    let of_changes = changes.flat_map(|node| ["at_step", "map"].map(|field| (node, "this change", field, CHANGE)));
    let mut required = [(tree, "the level", "map", ROWS)].into_iter().chain(of_changes);
    required.find(|(node, _, field, _)| node.field(field).is_none()).map_or(Ok(()), |(node, what, field, shape)| {
        Err(Problem::new(node.span.clone(), format!("{what} has no `{field}`")).help(shape.example()))
    })
}

/// The names of fields, algorithms and actions, for suggestions.
pub(super) fn words() -> impl Iterator<Item = &'static str> {
    let choices =
        Field::ALL.iter().flat_map(|field| if let learn::Kind::Name(names) = field.kind { names } else { &[] });
    let fields = LEVEL_FIELDS.iter().map(|field| field.0).chain(Field::ALL.iter().map(|field| field.name));
    let actions = if let Shape::Choice(actions) = ACT { actions } else { &[] };
    fields.chain(choices.map(|name| name.0)).chain(actions.iter().map(|action| action.0))
}

impl Shape {
    fn example(self) -> String {
        match self {
            Self::Text => "write text in double quotes".into(),
            Self::Item => r#"write its name in double quotes, as in "key""#.into(),
            Self::Char => "write one character in single quotes, as in 'G'".into(),
            Self::Bool => "write true or false".into(),
            Self::Setting(kind) => format!("write {}", kind.wanted()),
            Self::Optional(inner) => inner.example(),
            Self::Choice(choices) => {
                let written = choices.iter().map(|(name, inner)| match inner {
                    None => name.to_string(),
                    Some(Self::Char) => format!("{name}('a')"),
                    Some(Self::Setting(learn::Kind::Count(..))) => format!("{name}(1)"),
                    Some(_) => format!("{name}(0.2)"),
                });
                format!("write one of {}", written.collect::<Vec<_>>().join(", "))
            }
            Self::Fields("Tile", _) => "write its fields in round brackets, as in (reward: 1, effect: End)".into(),
            Self::Fields("Passenger", _) => r#"write its fields in round brackets, as in (stops: "AB")"#.into(),
            Self::Fields("Change", _) => r#"write it as in (at_step: 1000, map: ["S.G"])"#.into(),
            Self::Fields(..) => r#"write its fields in round brackets, as in (map: ["S..G"])"#.into(),
            Self::Learning => "write its fields in round brackets, as in (alpha: 0.1, episodes: 500)".into(),
            Self::List(_, _, example) => format!("write {example}"),
            Self::Tiles => "write tiles: { 'C': (reward: -1) }".into(),
        }
    }
}

struct Checker<'a> {
    text: &'a str,
}

impl Checker<'_> {
    fn written(&self, node: &Node) -> &str {
        &self.text[node.span.clone()]
    }

    fn wrong(&self, node: &Node, what: &str, help: String) -> Result<(), Problem> {
        let message = format!("{what} cannot be `{}`", excerpt(self.written(node)));
        Err(Problem::new(node.span.clone(), message).help(help))
    }

    fn value(&self, node: &Node, shape: Shape, what: &str) -> Result<(), Problem> {
        match (shape, &node.kind) {
            (Shape::Text, Kind::Text(_)) | (Shape::Char, Kind::Char(_)) | (Shape::Bool, Kind::Bool) => Ok(()),
            (Shape::Char, Kind::Text(text)) if text.chars().count() == 1 => {
                self.wrong(node, what, format!("write '{text}', in single quotes"))
            }
            (Shape::Optional(inner), _) => self.optional(node, *inner, what),
            (Shape::Setting(learn::Kind::Name(names)), _) => {
                self.choice(node, &names.iter().map(|name| (name.0, None)).collect::<Vec<_>>(), what, None)
            }
            (Shape::Setting(kind), Kind::Number) => self.number(node, kind, what),
            (Shape::Choice(choices), _) => self.choice(node, choices, what, Some(shape.example())),
            (Shape::Fields(name, fields), Kind::Round) => self.fields(node, name, fields, shape),
            (Shape::Learning, Kind::Round) => {
                let fields: Vec<_> = Field::ALL.iter().map(|field| (field.name, Shape::Setting(field.kind))).collect();
                self.fields(node, "Learning", &fields, shape)
            }
            (Shape::List(inner, entry, _), Kind::List) => {
                node.items.iter().try_for_each(|item| self.value(&item.value, *inner, entry))
            }
            (Shape::Item, Kind::Text(name)) => {
                name.parse::<Item>().map(drop).or_else(|rule| self.wrong(node, what, rule.into()))
            }
            (Shape::Tiles, Kind::Map) => self.tiles(node),
            _ => self.wrong(node, what, shape.example()),
        }
    }

    fn optional(&self, node: &Node, inner: Shape, what: &str) -> Result<(), Problem> {
        match (node.name.as_deref(), node.items.as_slice()) {
            (Some("None"), []) => Ok(()),
            (Some("Some"), [given]) => self.value(&given.value, inner, what),
            _ => self.value(node, inner, what),
        }
    }

    fn number(&self, node: &Node, kind: learn::Kind, what: &str) -> Result<(), Problem> {
        let digits = self.written(node).replace('_', "");
        if kind.parse(&digits).is_ok() {
            return Ok(());
        }
        let whole = digits.parse::<f64>().ok().map(|value| value.to_string()).filter(|whole| kind.parse(whole).is_ok());
        match whole {
            Some(whole) => self.wrong(node, what, format!("a count is written out in full: write {whole}")),
            None => self.wrong(node, what, Shape::Setting(kind).example()),
        }
    }

    fn choice(
        &self,
        node: &Node,
        choices: &[(&str, Option<Shape>)],
        what: &str,
        example: Option<String>,
    ) -> Result<(), Problem> {
        let names = || choices.iter().map(|choice| choice.0);
        let example = example.unwrap_or_else(|| format!("write one of {}", names().collect::<Vec<_>>().join(", ")));
        let written = node.name.as_deref().unwrap_or(self.written(node));
        match (choices.iter().find(|choice| choice.0 == written), node.items.as_slice()) {
            (Some((_, None)), _) if node.kind == Kind::Word => Ok(()),
            (Some((name, Some(inner))), [only]) if only.key.is_none() => {
                self.value(&only.value, *inner, &format!("the value in `{name}`"))
            }
            (Some(_), _) => self.wrong(node, what, example),
            (None, _) if node.kind == Kind::Number && matches!(choices[0].1, Some(Shape::Setting(_))) => {
                let forms: Vec<_> = names().map(|name| format!("{name}({})", excerpt(written))).collect();
                self.wrong(node, what, format!("write {}", forms.join(" or ")))
            }
            (None, _) => match nearest(written, names().chain(["None"].into_iter().filter(|_| choices[0].1.is_some())))
            {
                Some(meant) if node.name.is_some() => self.wrong(node, what, format!("did you mean `{meant}`?")),
                Some(meant) => self.wrong(node, what, format!("did you mean `{meant}`, without quotes?")),
                None => self.wrong(node, what, example),
            }
            .map_err(|problem| if node.name.is_some() { problem.of_unknown_name() } else { problem }),
        }
    }

    fn fields(&self, node: &Node, name: &str, fields: &[(&str, Shape)], shape: Shape) -> Result<(), Problem> {
        if let Some(written) = node.name.as_deref().filter(|&written| written != name) {
            let problem =
                Problem::new(node.span.clone(), format!("`{}` cannot stand before this bracket", excerpt(written)));
            return Err(problem.help(format!("remove it, or write `{name}`")));
        }
        let mut seen = HashSet::new();
        for item in &node.items {
            let Some((key, written)) = item.key.as_ref().and_then(|key| Some((key, key.name.as_deref()?))) else {
                return Err(Problem::new(item.value.span.clone(), "this value has no field name").help(shape.example()));
            };
            let Some(&(_, inner)) = fields.iter().find(|field| field.0 == written) else {
                let problem = Problem::new(key.span.clone(), format!("unknown field `{}`", excerpt(written)));
                return Err(problem.help(field_help(written, fields)).of_unknown_name());
            };
            if !seen.insert(written) {
                return Err(
                    Problem::new(key.span.clone(), format!("`{written}` is given twice")).help("remove one of them")
                );
            }
            match written {
                "max_steps" => self.optional(&item.value, inner, "`max_steps`")?,
                _ => self.value(&item.value, inner, &format!("`{written}`"))?,
            }
        }
        Ok(())
    }

    fn tiles(&self, node: &Node) -> Result<(), Problem> {
        let mut seen = HashSet::new();
        for (key, tile) in node.items.iter().filter_map(|item| Some((item.key.as_ref()?, &item.value))) {
            self.value(key, Shape::Char, "a tile's key")?;
            if matches!(key.kind, Kind::Char(symbol) if !seen.insert(symbol)) {
                let problem = Problem::new(key.span.clone(), format!("the tile {} is given twice", self.written(key)));
                return Err(problem.help("put its properties in one entry"));
            }
            self.value(tile, Shape::Fields("Tile", TILE_FIELDS), "a tile")?;
        }
        Ok(())
    }
}

fn field_help(written: &str, fields: &[(&str, Shape)]) -> String {
    let names = || fields.iter().map(|field| field.0);
    let textbook = [("learning_rate", "alpha"), ("lr", "alpha"), ("discount", "gamma"), ("discount_factor", "gamma")];
    let name = textbook.iter().find(|pair| pair.0 == written).map_or(written, |pair| pair.1);
    let is_setting = Field::named(name).is_some() && !names().any(|field| field == name);
    match nearest(name, names()) {
        _ if is_setting => format!("it belongs in the level's `learning`: write learning: ({name}: …)"),
        _ if TILE_FIELDS.iter().any(|field| field.0 == name) && !LEVEL_FIELDS.iter().any(|field| field.0 == name) => {
            format!("it belongs to a tile: write tiles: {{ 'a': ({name}: …) }}")
        }
        _ if LEVEL_FIELDS.iter().any(|field| field.0 == name) => {
            "it belongs at the top of the level, beside `map`".into()
        }
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the fields here are {}", names().collect::<Vec<_>>().join(", ")),
    }
}
