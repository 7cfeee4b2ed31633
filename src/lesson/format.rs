//! The lesson file, read from its syntax tree so that every string keeps its place.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Part;
use super::written::{Fault, Written, look_up};
use crate::grid::Cell;
use crate::level::problem::{Problem, excerpt};
use crate::level::tree::{Kind, Node};
use crate::level::{Level, format, syntax};
use crate::words::printable;

const VERSION: usize = 1;
const MOST_BYTES: usize = 256 << 10;
const MOST_PAGES: usize = 100;
const MOST_TITLE_CHARACTERS: usize = 80;

const PARTS: &[(&str, Part)] = &[
    ("Update", Part::Update),
    ("Figures", Part::Figures),
    ("Curves", Part::Curves),
    ("Table", Part::Table),
    ("Cell", Part::Cell),
    ("Settings", Part::Settings),
    ("Findings", Part::Findings),
];
const WANTS: &[(&str, Want)] =
    &[("Number", Want::Number), ("Estimate", Want::Estimate), ("Action", Want::Action), ("Do", Want::Do)];

/// A lesson as it is written.
pub(super) struct Script {
    pub title: String,
    pub levels: BTreeMap<String, Level>,
    pub pages: Vec<PageScript>,
}

pub(super) struct PageScript {
    pub scene: Vec<Written>,
    pub cells: Vec<(Cell, Range<usize>)>,
    pub part: Option<Part>,
    pub text: Written,
    pub question: Option<QuestionScript>,
    pub claims: Vec<Written>,
}

pub(super) struct QuestionScript {
    pub want: Want,
    pub expression: Written,
    pub then: Vec<Written>,
    pub answer: Written,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Number,
    Estimate,
    Action,
    Do,
}

impl Script {
    pub fn read(text: &str) -> Result<Self, Problem> {
        if text.len() > MOST_BYTES {
            return Err(Problem::new(0..0, "the lesson is larger than the limit of 256 KiB").help("divide it in two"));
        }
        Reader { text }.lesson(&syntax::parse(text)?)
    }
}

struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn lesson(&self, tree: &Node) -> Result<Script, Problem> {
        // This comes first, since a newer format may have any fields.
        if let Some(node) = tree.field("version").filter(|node| self.whole(node) != Some(VERSION)) {
            let help = format!("this qgrid reads lessons of version {VERSION}; a later version needs a newer qgrid");
            return Err(self.wrong(node, "`version`", &help));
        }
        if tree.field("map").is_some() && tree.field("pages").is_none() {
            return Err(Problem::new(tree.span.clone(), "this is a level, not a lesson").help("open it as a level"));
        }
        self.check_fields(tree, "a lesson", &["version", "title", "levels", "pages"])?;
        let title = self.string(required(tree, "the lesson", "title")?, "`title`")?;
        if !(1..=MOST_TITLE_CHARACTERS).contains(&title.text.trim().chars().count()) {
            let help = format!("write from 1 to {MOST_TITLE_CHARACTERS} characters");
            return Err(title.blame(Fault::new("the title is empty or too long", help)));
        }
        let list = required(tree, "the lesson", "pages")?;
        let pages = self.list(Some(list), "`pages`")?;
        if !(1..=MOST_PAGES).contains(&pages.len()) {
            let problem = Problem::new(list.span.clone(), format!("the lesson has {} pages", pages.len()));
            return Err(problem.help(format!("write from 1 to {MOST_PAGES}")));
        }
        Ok(Script {
            title: printable(title.text.trim()),
            levels: tree.field("levels").map_or(Ok(BTreeMap::new()), |node| self.levels(node))?,
            pages: pages.into_iter().map(|page| self.page(page)).collect::<Result<_, _>>()?,
        })
    }

    fn levels(&self, node: &Node) -> Result<BTreeMap<String, Level>, Problem> {
        const EXAMPLE: &str = r#"a lesson holds its own levels, as in levels: { "hall": (map: ["S..G"]) }"#;
        if node.kind != Kind::Map {
            return Err(self.wrong(node, "`levels`", EXAMPLE));
        }
        let mut levels = BTreeMap::new();
        for (key, value) in node.items.iter().filter_map(|item| Some((item.key.as_ref()?, &item.value))) {
            let name = self.string(key, "a level's name")?;
            if value.kind != Kind::Round {
                return Err(self.wrong(value, "a level", EXAMPLE));
            }
            let level = format::read_checked(&self.text[value.span.clone()], &name.text)
                .and_then(|(level, flaw)| flaw.map_or(Ok(level), Err))
                .map_err(|problem| problem.shifted(value.span.start))?;
            if levels.insert(name.text.clone(), level).is_some() {
                return Err(name.blame(Fault::new("two levels have this name", "rename one of them")));
            }
        }
        Ok(levels)
    }

    fn page(&self, node: &Node) -> Result<PageScript, Problem> {
        self.check_fields(node, "a page", &["scene", "point_at", "text", "ask", "then", "answer", "claims"])?;
        let (mut cells, mut part) = (Vec::new(), None);
        for target in self.list(node.field("point_at"), "`point_at`")? {
            let numbers: Vec<_> = target.items.iter().map(|item| self.whole(&item.value)).collect();
            match (&target.kind, target.name.as_deref(), numbers.as_slice()) {
                (Kind::Round, None, &[Some(row), Some(col)]) => cells.push((Cell { row, col }, target.span.clone())),
                (Kind::Word, Some(name), _) if part.is_none() => {
                    part = Some(look_up("part", name, PARTS).map_err(|fault| fault.at(target.span.clone()))?);
                }
                _ => {
                    let help = "write cells, and at most one part of the panel, as in point_at: [(0, 2), Update]";
                    return Err(self.wrong(target, "what a page points at", help));
                }
            }
        }
        Ok(PageScript {
            scene: self.strings(node, "scene")?,
            cells,
            part,
            text: self.string(required(node, "this page", "text")?, "`text`")?,
            question: self.question(node)?,
            claims: self.strings(node, "claims")?,
        })
    }

    fn question(&self, page: &Node) -> Result<Option<QuestionScript>, Problem> {
        const EXAMPLE: &str = r#"write one of Number("…"), Estimate("…"), Action("…"), Do("…")"#;
        let Some(ask) = page.field("ask") else {
            let stray = page.field("then").or(page.field("answer"));
            let problem = |node: &Node| Problem::new(node.span.clone(), "this page has no `ask` for this to follow");
            return stray.map_or(Ok(None), |node| Err(problem(node).help(EXAMPLE)));
        };
        let (Some(name), [only]) = (ask.name.as_deref(), ask.items.as_slice()) else {
            return Err(self.wrong(ask, "`ask`", EXAMPLE));
        };
        Ok(Some(QuestionScript {
            want: look_up("question", name, WANTS).map_err(|fault| fault.at(ask.span.clone()))?,
            expression: self.string(&only.value, "an expression")?,
            then: self.strings(page, "then")?,
            answer: self.string(required(page, "this page asks, but", "answer")?, "`answer`")?,
        }))
    }

    fn check_fields(&self, node: &Node, what: &str, fields: &[&str]) -> Result<(), Problem> {
        let help = format!("write its fields in round brackets, each as `name: value`: {}", fields.join(", "));
        if node.kind != Kind::Round {
            return Err(self.wrong(node, what, &help));
        }
        for (index, item) in node.items.iter().enumerate() {
            let Some((key, name)) = item.key.as_ref().and_then(|key| Some((key, key.name.as_deref()?))) else {
                return Err(Problem::new(item.value.span.clone(), "this value has no field name").help(help));
            };
            if !fields.contains(&name) {
                return Err(Fault::unknown("field", name, fields.iter().copied()).at(key.span.clone()));
            }
            if node.items[..index].iter().any(|earlier| earlier.is_field(name)) {
                return Err(Fault::new(format!("`{name}` is given twice"), "remove one of them").at(key.span.clone()));
            }
        }
        Ok(())
    }

    fn list<'n>(&self, node: Option<&'n Node>, what: &str) -> Result<Vec<&'n Node>, Problem> {
        match node {
            Some(node) if node.kind != Kind::List => Err(self.wrong(node, what, "write a list, in square brackets")),
            _ => Ok(node.iter().flat_map(|node| &node.items).map(|item| &item.value).collect()),
        }
    }

    fn strings(&self, page: &Node, field: &str) -> Result<Vec<Written>, Problem> {
        let entries = self.list(page.field(field), &format!("`{field}`"))?;
        entries.into_iter().map(|entry| self.string(entry, &format!("an entry of `{field}`"))).collect()
    }

    fn string(&self, node: &Node, what: &str) -> Result<Written, Problem> {
        match &node.kind {
            Kind::Text(text) => Ok(Written::new(text, node.span.clone(), self.text)),
            _ => Err(self.wrong(node, what, "write text in double quotes")),
        }
    }

    fn whole(&self, node: &Node) -> Option<usize> {
        self.text[node.span.clone()].parse().ok()
    }

    fn wrong(&self, node: &Node, what: &str, help: &str) -> Problem {
        let written = excerpt(&self.text[node.span.clone()]);
        Problem::new(node.span.clone(), format!("{what} cannot be `{written}`")).help(help)
    }
}

fn required<'n>(node: &'n Node, what: &str, field: &str) -> Result<&'n Node, Problem> {
    let problem = || Problem::new(node.span.clone(), format!("{what} has no `{field}`"));
    node.field(field).ok_or_else(|| problem().help(format!("write `{field}: …` between its brackets")))
}
