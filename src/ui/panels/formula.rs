//! An update's formula, and the same line again in its real numbers. Each term has the colour that it has on the board.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{FontId, Frame, TextFormat, Ui};

use crate::learn::{Basis, Cause, Estimand, Learner, Quantity, Rates, Update};
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};
use crate::words::{count, counted, number};

/// A line of text in which some pieces have the colour of their term.
pub(super) fn coloured(ui: &mut Ui, pieces: &[(&str, Option<Hue>)]) {
    let mut job = LayoutJob::default();
    for (text, hue) in pieces {
        let format = match hue {
            Some(hue) => TextFormat::simple(theme::bold(14.0), hue.on(ui)),
            None => TextFormat::simple(FontId::proportional(14.0), ui.visuals().text_color()),
        };
        job.append(text, 0.0, format);
    }
    ui.label(job);
}

/// A number that can follow an operator.
pub(super) fn operand(value: f64) -> String {
    if value < 0.0 { format!("({})", number(value)) } else { number(value) }
}

/// Which number an update changed.
pub(super) fn subject(scene: &Scene, update: &Update) -> String {
    let (action, state) = (scene.world.grid().name(update.action), scene.state_name(update.state));
    match update.quantity {
        Quantity::ActionValue => format!("{action} at {state}"),
        Quantity::StateValue => format!("value of {state}"),
        Quantity::Preference => format!("preference for {action} at {state}"),
    }
}

/// A formula, piece by piece, in symbols and in numbers.
#[derive(Default)]
struct Formula(Vec<([String; 2], Option<Hue>)>);

impl Formula {
    fn plain(mut self, symbols: &str, numbers: &str) -> Self {
        self.0.push(([symbols.into(), numbers.into()], None));
        self
    }

    fn term(mut self, symbol: &str, number: String, hue: Hue) -> Self {
        self.0.push(([symbol.into(), number], Some(hue)));
        self
    }

    fn show(&self, ui: &mut Ui) {
        for line in 0..2 {
            coloured(ui, &Vec::from_iter(self.0.iter().map(|(texts, hue)| (texts[line].as_str(), *hue))));
        }
    }
}

/// With spaces that do not break, a long line wraps before the bracket.
fn unbroken(text: &str) -> String {
    text.replace(' ', "\u{a0}")
}

fn superscript(power: u64) -> String {
    let raised = |digit: u8| ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'][usize::from(digit - b'0')];
    if power == 1 { String::new() } else { power.to_string().bytes().map(raised).collect() }
}

fn formula(scene: &Scene, update: &Update, rates: &Rates) -> Formula {
    let about = scene.learner.about();
    let (own, next) = match (update.quantity, update.cause) {
        (Quantity::Preference, _) => ("h(s,a)", ""),
        (Quantity::StateValue, _) => ("V(s)", about.next),
        (_, Cause::Table(0)) => ("Q₁(s,a)", "Q₂(s′,a*)"),
        (_, Cause::Table(_)) => ("Q₂(s,a)", "Q₁(s′,a*)"),
        _ => ("Q(s,a)", about.next),
    };
    let is_critic = about.estimates == Estimand::OwnPolicy && update.quantity == Quantity::StateValue;
    let (step_size, alpha) = if is_critic { ("critic α", rates.critic_alpha) } else { ("α", rates.alpha) };
    let start = Formula::default()
        .term(own, number(update.new), Hue::Value)
        .plain(" ← ", " = ")
        .term(own, number(update.old), Hue::Value)
        .plain(&format!(" + {step_size} "), &format!(" + {} × ", number(alpha)));
    let (reward, steps) = match update.cause {
        Cause::Trace(trace) => {
            let error = start.plain("× ", "").term("error", operand(update.error), Hue::Note);
            return error.plain(" × ", " × ").term("z", number(trace), Hue::Note);
        }
        Cause::Gradient { is_taken, chance, discount } => {
            let sign = unbroken(if is_taken { "(1 − " } else { "(0 − " });
            return start
                .plain("γᵗ ", &format!("{} × ", number(discount)))
                .term("error", operand(update.error), Hue::Note)
                .plain(&format!(" {sign}"), &format!(" × {sign}"))
                .term("π(a|s)", number(chance), Hue::Note)
                .plain(")", ")");
        }
        Cause::Steps(steps) if update.next.basis == Basis::Ended => ("G", steps),
        Cause::Steps(steps @ 2..) => ("Σ γᵏr", steps),
        _ => ("r", 1),
    };
    let mut formula = start.plain("[", "[").term(reward, number(update.reward), Hue::Reward);
    if let Cause::Bonus(tau) = update.cause {
        let bonus = unbroken(&format!("{} × √{}", number(rates.kappa), count(tau)));
        formula = formula.plain(" + ", " + ").term("κ√τ", bonus, Hue::Note);
    }
    if reward != "G" {
        let (gamma, power) = (number(rates.gamma), superscript(steps));
        formula = formula.plain(&format!(" + γ{power} "), &unbroken(&format!(" + {gamma}{power} × "))).term(
            next,
            operand(update.next.value),
            Hue::Next,
        );
    }
    formula.plain(" − ", &unbroken(" − ")).term(own, operand(update.old), Hue::Value).plain("]", "]")
}

pub(super) fn show(ui: &mut Ui, scene: &Scene, update: &Update) {
    let of_last_episode = || scene.settings.rates(scene.progress.episodes().saturating_sub(1));
    let rates = scene.journal.taken.map_or_else(of_last_episode, |taken| taken.rates);
    let occasion = match update.cause {
        Cause::Step | Cause::Table(_) | Cause::Gradient { .. } | Cause::Unknown => String::new(),
        Cause::AgainstRule(_) => ", by the rule".into(),
        Cause::Trace(_) => ", by its trace z".into(),
        Cause::Planning | Cause::Bonus(_) => ", by planning".into(),
        Cause::Episode => ", now that the episode is over".into(),
        Cause::Steps(steps) => format!(", {} on", counted(steps, "reward")),
    };
    Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let change = format!("{occasion}: from {} to {}", number(update.old), number(update.new));
        coloured(ui, &[(&subject(scene, update), Some(Hue::Value)), (&change, None)]);
        formula(scene, update, &rates).show(ui);
        if !matches!(update.cause, Cause::Trace(_) | Cause::Gradient { .. }) {
            let target = format!("The target was {}, so the error was ", number(update.target));
            let is_rounding = update.error != 0.0 && update.error.abs() < 1e-9 * update.target.abs();
            let error = if is_rounding { "about 0".into() } else { number(update.error) };
            coloured(ui, &[(&target, None), (&error, Some(Hue::Note)), (".", None)]);
        }
    });
    sources(ui, scene, update);
}

/// Says where the terms came from.
fn sources(ui: &mut Ui, scene: &Scene, update: &Update) {
    let (place, name) = (|state| scene.state_name(state), |action| scene.world.grid().name(action));
    let mut say = |article: &str, term: &str, hue: Hue, rest: String| {
        coloured(ui, &[(article, None), (term, Some(hue)), (&format!(" {rest}"), None)]);
    };
    match update.cause {
        Cause::Trace(_) => return,
        Cause::Gradient { is_taken, .. } => {
            let verdict = if update.error < 0.0 {
                "worse than"
            } else if update.error > 0.0 {
                "better than"
            } else {
                "just as"
            };
            let whose = if is_taken { "This action was taken" } else { "Another action was taken" };
            return say("The ", "error", Hue::Note, format!("is that of V. {whose}, and did {verdict} V expected."));
        }
        Cause::Steps(steps) if update.next.basis == Basis::Ended => {
            let rewards = counted(steps, "reward");
            return say("", "G", Hue::Reward, format!("is the discounted sum of the {rewards} from there to the end."));
        }
        Cause::Steps(steps @ 2..) => {
            say("", "Σ γᵏr", Hue::Reward, format!("is the discounted sum of the {} rewards since.", count(steps)))
        }
        Cause::Bonus(tau) if scene.q.tries(update.state)[update.action.index()] == 0 => {
            let steps = counted(tau, "step");
            say("The ", "bonus", Hue::Note, format!("is for {steps} with no try. It imagines staying put, for 0."))
        }
        Cause::Bonus(tau) => {
            say("The ", "bonus", Hue::Note, format!("is for the {} since its last try.", counted(tau, "step")))
        }
        _ => {}
    }
    let source = match update.next.basis {
        Basis::Ended => "is 0: the episode ended, so nothing more will be paid.".into(),
        Basis::Best(state, _) => format!("is the largest value at {}.", place(state)),
        Basis::Action(state, action) if matches!(update.cause, Cause::Table(_)) => format!(
            "is the other table's value of {} at {}, the action that this table rates best.",
            name(action),
            place(state)
        ),
        Basis::Action(state, action) => {
            format!("is the value of {} at {}, chosen to come next.", name(action), place(state))
        }
        Basis::Expected(state) => format!("is the values at {}, weighted by how often each is chosen.", place(state)),
        Basis::Value(state) => format!("is that of {}.", place(state)),
        Basis::Return => "is the discounted sum of the rewards that really followed.".into(),
        Basis::Model => "and the reward are means over the outcomes seen so far.".into(),
    };
    say("The ", "next value", Hue::Next, source);
}
