//! Where the title, the boards, the key and the caption go.

use emath::{Align2, Pos2, Rect, Vec2, pos2, vec2};

use super::laid_out::{Bitmap, Picture, WIDTHS};
use crate::drawing::canvas::{Canvas, Font};
use crate::drawing::contents::{Contents, Subject};
use crate::drawing::labels::{self, Spotlight};
use crate::drawing::placement::{Placement, extent};
use crate::drawing::sprites::Sprite;
use crate::drawing::{axes, ground, key, marks};
use crate::words::printable;

/// With more sets of facts, only the first is drawn.
const MOST_BOARDS: usize = 4;
/// The side of a cell that has room for everything. A picture with more pixels is an enlargement.
const AMPLE_CELL: f32 = 110.0;
/// The width at which text has the size that it has in the window. A narrower picture is a reduction.
const LEAST_WIDTH: f32 = 640.0;
/// The boards' greatest height, as a share of the picture's width.
const TALLEST: f32 = 1.1;
const MOST_LINES: usize = 3;

pub struct Sheet<'a> {
    pub subject: Subject<'a>,
    /// There is a board for each of these sets of facts.
    pub facts: Vec<usize>,
    pub title: &'a str,
    pub caption: &'a str,
    pub spotlight: Spotlight,
    /// Whether there is nothing around the boards but their numbers.
    pub is_bare: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(subject: Subject<'a>, title: &'a str, caption: &'a str) -> Self {
        let sets = Some(subject.grid.fact_sets()).filter(|&sets| sets <= MOST_BOARDS).unwrap_or(1);
        Self { subject, facts: (0..sets).collect(), title, caption, spotlight: Spotlight::default(), is_bare: false }
    }

    pub fn lay_out(&self, pixels: u32) -> Picture {
        let (pixels, palette) = (pixels.clamp(*WIDTHS.start(), *WIDTHS.end()) as f32, self.subject.palette);
        let (size, boards) = (self.subject.rules.size, self.facts.len());
        let columns = if size.width >= 2 * size.height { 1 } else { boards.min(2) };
        let counts = vec2(columns as f32, boards.div_ceil(columns) as f32);
        let cells = extent(size) * counts;
        let width = (AMPLE_CELL * 1.12 * cells.x.max(cells.y / TALLEST)).min(pixels).max(LEAST_WIDTH);
        let text = 13.0 * (width / LEAST_WIDTH).powf(0.7);
        let mut page = Page { canvas: Canvas::new(palette), bitmaps: Vec::new(), width, text, y: text };

        if !self.is_bare {
            page.paragraph(self.title, Font::bold(1.5 * text));
            page.y += 0.5 * text;
        }
        let has_names = !self.is_bare && self.subject.world.is_some() && self.subject.grid.has_facts();
        let gutter = axes::gutter(size, text);
        let trim = gutter + vec2(text, if has_names { 2.2 } else { 0.6 } * text);
        let cell =
            ((vec2(width - text, TALLEST * width) / counts - trim) / extent(size)).min_elem().min(1.2 * AMPLE_CELL);
        let cell = if cell >= 8.0 { cell.floor() } else { cell };
        let (each, scale) = (extent(size) * cell + trim, self.subject.scale_of(self.facts.iter().copied()));
        let first = pos2((width - each.x * counts.x + text) / 2.0, page.y + if has_names { 1.6 * text } else { 0.0 });
        for (index, &facts) in self.facts.iter().enumerate() {
            let corner = (first + vec2((index % columns) as f32, (index / columns) as f32) * each + gutter).round();
            page.board(&self.subject.under(facts, scale), &Placement::whole(size, corner, cell), &self.spotlight);
            if has_names {
                let (name, font) = (self.subject.grid.facts_name(facts), Font::bold(text));
                let name = lines(&name, font, each.x - trim.x, 1).concat();
                page.canvas.text(corner - vec2(0.0, gutter.y), Align2::LEFT_BOTTOM, name, font, palette.ink);
            }
        }
        page.y += each.y * counts.y;
        if !self.is_bare {
            page.key(&self.subject.under(self.facts[0], scale));
            page.paragraph(self.caption, Font::regular(text));
        }
        let Page { canvas, bitmaps, y, .. } = page;
        let (title, extent) = (printable(self.title), vec2(width, y + 0.7 * text));
        Picture { title, extent, zoom: pixels / width, paper: palette.paper(), bitmaps, shapes: canvas.shapes }
    }
}

/// A picture as it is filled from the top.
struct Page {
    canvas: Canvas,
    bitmaps: Vec<Bitmap>,
    width: f32,
    /// The size of plain text, and the margin.
    text: f32,
    y: f32,
}

impl Page {
    fn paragraph(&mut self, text: &str, font: Font) {
        let ink = self.canvas.palette.ink;
        for line in lines(text, font, self.width - 2.0 * self.text, MOST_LINES) {
            self.y = self.canvas.text(pos2(self.width / 2.0, self.y), Align2::CENTER_TOP, line, font, ink).bottom();
        }
    }

    fn board(&mut self, contents: &Contents, at: &Placement, spotlight: &Spotlight) {
        let canvas = &mut self.canvas;
        axes::draw(canvas, at, self.text, contents.palette.paper());
        if at.is_tiny() {
            let colours = at.visible().map(|place| ground::texel(contents, place, contents.numbers(place))).collect();
            self.bitmaps.push(Bitmap { rect: at.board(), size: at.size, colours });
        } else {
            ground::cells(contents, at, |corners, colour| canvas.polygon(corners, colour));
        }
        ground::paths(contents, at, |corners, colour| canvas.polygon(corners, colour));
        contents.sprites(at).for_each(|(place, sprite)| sprite.draw(canvas, at.inside(place)));
        let agent = contents.agent.and_then(|state| Some((state, contents.scenery.place(state)?)));
        let body = agent.map(|(state, place)| marks::agent_body(contents, at, state, at.centre(place)));
        body.into_iter().for_each(|body| Sprite::Agent.draw(canvas, body));
        marks::draw(canvas, contents, at);
        body.into_iter().for_each(|body| marks::load(canvas, contents, at, body));
        labels::draw(canvas, contents, at, spotlight);
    }

    /// The colour scale and the entries, in centred rows.
    fn key(&mut self, contents: &Contents) {
        let (side, font) = (1.4 * self.text, Font::regular(self.text));
        let scale = (contents.scale.full > 0.0).then_some((None, key::SCALE_WIDTH * side));
        let entries = key::entries(contents).into_iter().map(|entry| {
            let width = 1.9 * side + font.measure(&entry.1).x;
            (Some(entry), width)
        });
        let mut rows = vec![(Vec::new(), 0.0)];
        for (entry, width) in scale.into_iter().chain(entries) {
            match rows.last_mut().filter(|row| row.1 + width <= self.width - self.text) {
                Some(row) => {
                    row.0.push((entry, row.1));
                    row.1 += width;
                }
                None => rows.push((vec![(entry, 0.0)], width)),
            }
        }
        for (entries, width) in rows {
            for (entry, x) in entries {
                let corner = Pos2::new((self.width - width + 0.7 * side) / 2.0 + x, self.y);
                let Some((symbol, meaning)) = entry else {
                    key::colour_scale(
                        &mut self.canvas,
                        contents,
                        Rect::from_min_size(corner, vec2(key::SCALE_WIDTH, 1.0) * side),
                    );
                    continue;
                };
                symbol.draw(&mut self.canvas, Rect::from_min_size(corner, Vec2::splat(side)));
                self.canvas.text(
                    corner + vec2(1.2, 0.5) * side,
                    Align2::LEFT_CENTER,
                    meaning,
                    font,
                    contents.palette.ink,
                );
            }
            self.y += 1.3 * side;
        }
    }
}

/// Breaks text into at most so many lines of some width, between words where it can. What does not fit becomes "…".
fn lines(text: &str, font: Font, width: f32, most: usize) -> Vec<String> {
    let (text, mut lines) = (printable(text), Vec::new());
    let mut rest = text.trim();
    while !rest.is_empty() && lines.len() < most {
        let mut used = font.size;
        let overflows = |&(index, symbol): &(usize, char)| {
            used += font.measure(symbol.encode_utf8(&mut [0; 4])).x;
            used > width && index > 0
        };
        let (end, mark) = match rest.char_indices().find(overflows) {
            None => (rest.len(), ""),
            Some((end, _)) if lines.len() + 1 == most => (end, "…"),
            Some((end, _)) => (rest[..end].rfind(' ').unwrap_or(end), ""),
        };
        lines.push(format!("{}{mark}", &rest[..end]));
        rest = rest[end..].trim_start();
    }
    lines
}
