//! How the run is going, in numbers.

use bevy_egui::egui::{Label, RichText, Ui};

use super::terms;
use crate::game::assessment::Standing;
use crate::learn::Field;
use crate::run::Progress;
use crate::solve::Success;
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};
use crate::words::{amount, capitalised, count, number, percent, significant};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let (episode, step, total_reward) = scene.progress.shown();
    let short = |value: f64| {
        if value < 1e6 {
            count(value.round() as u64)
        } else {
            amount(value).replace(" million", " M").replace(" billion", " G")
        }
    };
    let success = scene.progress.success_rate().filter(|_| scene.world.has_ending()).map_or("–".into(), percent);
    let success_is =
        if scene.world.grid().rules().passenger.is_some() { "in a delivery or on a goal" } else { "on a goal" };
    let figures = [
        ("Episode", short(episode as f64), format!("Episode {} of {}", count(episode), count(scene.settings.episodes))),
        ("Step", short(step as f64), format!("Steps in this episode; {} in all", count(scene.progress.steps()))),
        ("Return", significant(total_reward, 3), terms::RETURN.into()),
        ("Success", success, format!("The share of the last {} episodes that ended {success_is}", Progress::RECENT)),
        (
            "Steps/s",
            if scene.throughput.steps_a_second > 0.0 { short(scene.throughput.steps_a_second) } else { "–".into() },
            "Steps a second, as measured".into(),
        ),
    ];
    ui.columns(figures.len(), |columns| {
        for (ui, (name, figure, meaning)) in columns.iter_mut().zip(figures) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(RichText::new(name).small().weak()).extend()).on_hover_text(&meaning);
            ui.add(Label::new(RichText::new(figure).font(theme::bold(17.0))).extend()).on_hover_text(meaning);
        }
    });
    // Most of a recorded loop's settings are not known, and the banner has the rest.
    if scene.recording.is_some() {
        return greedy_policy(ui, &scene);
    }
    let flagged: Vec<String> = scene.flags.0.iter().map(|(field, _)| format!("--{}", field.flag())).collect();
    let flags = if flagged.is_empty() { String::new() } else { format!(" (flags: {})", flagged.join(" ")) };
    ui.label(RichText::new(scene.settings.describe_after(scene.progress.shown().0 - 1) + &flags).small()).on_hover_ui(
        |ui| {
            for field in [Field::ALPHA, Field::GAMMA, Field::EPSILON, Field::SEED] {
                ui.label(format!("{}: {}.", field.label, field.help));
            }
        },
    );
    greedy_policy(ui, &scene);
}

fn greedy_policy(ui: &mut Ui, scene: &Scene) {
    let Some(answer) = scene.answer else {
        ui.weak("Working out the exact answer…");
        return;
    };
    let best = answer.solution.values.start();
    let (verdict, hue) = match scene.standing {
        Standing::WaitsForPause => ("is graded when you pause".into(), None),
        Standing::Pending => ("is being graded".into(), None),
        Standing::TooMuchWork => ("is too much work to grade".into(), None),
        Standing::Known(it) if it.grade.may_never_end => {
            (format!("may never end: {}", number(it.grade.value)), Some(Hue::Wrong))
        }
        Standing::Known(it) if it.is_optimal => (format!("is optimal: {}", number(it.grade.value)), Some(Hue::Reward)),
        Standing::Known(it) if number(it.grade.value) == number(best) => ("is not optimal, but close".into(), None),
        Standing::Known(it) => (format!("is worth {}", number(it.grade.value)), None),
    };
    let line = RichText::new(format!(
        "{} {verdict}; best possible {}",
        capitalised(scene.estimates().policy_name()),
        number(best)
    ));
    ui.add(Label::new(line.color(hue.map_or(ui.visuals().text_color(), |hue| hue.on(ui)))).truncate())
        .on_hover_text(if scene.estimates().is_of_states() { terms::V_PI } else { terms::GREEDY });
    if let Some(success) = scene.standing.known().and_then(|it| it.success).filter(Success::takes_luck) {
        ui.add(Label::new(format!("Success {}", success.describe())).truncate()).on_hover_text(terms::SUCCESS);
    }
    if let Some(soft) = answer.soft.as_ref().filter(|_| scene.recording.is_none()) {
        ui.label(format!("Best ε-soft policy, exploring included: {}", number(soft.values.start())))
            .on_hover_text(terms::SOFT);
    }
}
