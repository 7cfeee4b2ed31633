//! The board's colours in each theme.

use ecolor::Color32;

const fn rgb(red: u8, green: u8, blue: u8) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub const AGENT: Color32 = rgb(255, 196, 0);
pub const GOAL: Color32 = rgb(0, 150, 110);
pub const TRAP: Color32 = rgb(222, 72, 24);
pub const COIN: Color32 = rgb(250, 205, 70);
pub const ICE: Color32 = rgb(70, 190, 230);
pub const WIND: Color32 = rgb(90, 130, 220);
pub const PORTAL: Color32 = rgb(225, 80, 165);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub is_dark: bool,
    /// Around the board.
    pub backdrop: Color32,
    pub floor: Color32,
    pub untried: Color32,
    pub line: Color32,
    pub wall: Color32,
    pub path: Color32,
    pub ink: Color32,
    /// For the values of actions that are not the best.
    pub faint_ink: Color32,
    /// For what is only a starting value. It is never on a tint.
    pub quiet_ink: Color32,
    /// The full tints of values below zero and above. Purple and green stay apart under colour blindness, and leave
    /// red and orange to the traps.
    negative: Color32,
    positive: Color32,
}

pub const LIGHT: Palette = Palette {
    is_dark: false,
    backdrop: rgb(243, 244, 247),
    floor: Color32::WHITE,
    untried: rgb(238, 239, 242),
    line: rgb(166, 172, 184),
    wall: rgb(62, 68, 80),
    path: rgb(255, 240, 170),
    ink: rgb(20, 24, 30),
    faint_ink: rgb(62, 67, 76),
    quiet_ink: rgb(96, 101, 111),
    negative: rgb(208, 188, 232),
    positive: rgb(158, 220, 180),
};

pub const DARK: Palette = Palette {
    is_dark: true,
    backdrop: rgb(18, 20, 24),
    floor: rgb(42, 46, 54),
    untried: rgb(30, 33, 39),
    line: rgb(92, 99, 113),
    wall: rgb(128, 136, 152),
    path: rgb(82, 72, 30),
    ink: rgb(242, 244, 248),
    faint_ink: rgb(210, 214, 222),
    quiet_ink: rgb(184, 189, 198),
    negative: rgb(84, 62, 120),
    positive: rgb(28, 90, 66),
};

impl Palette {
    pub fn of(is_dark: bool) -> &'static Self {
        if is_dark { &DARK } else { &LIGHT }
    }

    /// The colour of a picture's page.
    pub fn paper(&self) -> Color32 {
        if self.is_dark { self.backdrop } else { self.floor }
    }

    /// A ground's colour under a value from -1 to 1.
    #[inline]
    pub fn tint(&self, ground: Color32, share: f32) -> Color32 {
        let full = if share < 0.0 { self.negative } else { self.positive };
        let size = if share.is_nan() { 0.0 } else { share.abs().min(1.0) };
        // The square root lets small values show beside large ones.
        ground.lerp_to_gamma(full, size.midpoint(size.sqrt()))
    }

    /// The floor of a special tile.
    pub fn washed(&self, colour: Color32) -> Color32 {
        self.floor.lerp_to_gamma(colour, 0.16)
    }

    /// A rim or a sign that numbers may be written over.
    pub fn watermark(&self, colour: Color32) -> Color32 {
        self.floor.lerp_to_gamma(colour, if self.is_dark { 0.3 } else { 0.5 })
    }

    /// A colour that reads on white, made to read on this floor.
    pub fn legible(&self, colour: Color32) -> Color32 {
        if self.is_dark { colour.lerp_to_gamma(Color32::WHITE, 0.5) } else { colour }
    }

    pub fn hue(&self, hue: Hue) -> Color32 {
        hue.colour(self.is_dark)
    }
}

/// A colour with a meaning, which reads on the floor and on the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    /// The value being updated.
    Value,
    Reward,
    /// The estimate of the future.
    Next,
    /// Errors, and actions that are not optimal.
    Wrong,
    /// What a learner holds in mind, and findings.
    Note,
}

impl Hue {
    pub const ALL: [Self; 5] = [Self::Value, Self::Reward, Self::Next, Self::Wrong, Self::Note];

    pub fn colour(self, is_dark: bool) -> Color32 {
        let light = [[116, 40, 170], [0, 104, 56], [0, 80, 180], [170, 16, 36], [128, 72, 0]];
        let dark = [[212, 166, 255], [110, 220, 150], [130, 190, 255], [255, 145, 150], [245, 195, 110]];
        let [red, green, blue] = if is_dark { dark } else { light }[self as usize];
        rgb(red, green, blue)
    }
}
