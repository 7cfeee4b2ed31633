//! The numbers of a comparison, as JSON and as CSV.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::json::List;
use super::tables::table;
use crate::experiment::{Measure, Summary};
use crate::learn::Field;

/// The results of a comparison. It serialises as the object that `qgrid compare --json` prints.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// One for each combination.
    pub summaries: &'a [Summary],
    /// The world's [places](crate::world::World::places), which decide an automatic step limit.
    pub places: usize,
    /// One that the summaries [hold](Summary::has).
    pub measure: Measure,
    /// The setting on the x-axis.
    pub against: Option<&'static Field>,
}

impl Report<'_> {
    /// A row for each combination and episode or step; or with a setting on the x-axis, for each combination.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (measure, keys) = (self.measure, self.measure.keys().join(","));
        let columns = match (self.against, measure) {
            (Some(_), _) => keys,
            (None, Measure::TotalReward) => format!("step,{keys}"),
            (None, Measure::Return | Measure::Length) => "episode,mean_return,ci95,mean_length".into(),
            (None, _) => format!("episode,mean_return,ci95,mean_length,{keys}"),
        };
        let names: Vec<&str> = Field::ALL.iter().map(|field| field.name).collect();
        let mut table = table(out, &format!("{},runs,{columns}", names.join(",")))?;
        for summary in self.summaries {
            let settings = summary.settings.resolved(self.places);
            let settings: Vec<String> = Field::ALL.iter().map(|field| (field.get)(&settings).to_string()).collect();
            let (first, overall) = ((&settings, summary.runs), summary.overall.of(measure));
            let mut episodes = (1u64..).zip(summary.series(Measure::Return)).zip(summary.mean_lengths());
            let measured = summary.series(measure);
            match (self.against, measure) {
                (Some(_), _) => table.serialize((first, overall.mean(), overall.ci95())),
                (None, Measure::TotalReward) => {
                    (1u64..).zip(measured).try_for_each(|row| table.serialize((first, row)))
                }
                (None, Measure::Return | Measure::Length) => episodes.try_for_each(|row| table.serialize((first, row))),
                (None, _) => episodes.zip(measured).try_for_each(|row| table.serialize((first, row))),
            }?;
        }
        table.flush()
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("measure", &self.measure.flag())?;
        map.serialize_entry("against", &self.against.map(|field| field.name))?;
        map.serialize_entry("results", &List(|| self.summaries.iter().map(|summary| Entry(self, summary))))?;
        map.end()
    }
}

struct Entry<'a>(&'a Report<'a>, &'a Summary);

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(&Report { places, measure, .. }, summary) = *self;
        let mut map = serializer.serialize_map(None)?;
        for field in Field::ALL {
            map.serialize_entry(field.name, &(field.get)(&summary.settings.resolved(places)))?;
        }
        map.serialize_entry("runs", &summary.runs)?;
        map.serialize_entry("steps", &summary.steps)?;
        let grades = [
            ("median_greedy_value", summary.median_greedy_value()),
            ("mean_success", summary.success.map(|success| success.mean())),
            ("never_ending_share", summary.never_ending_share()),
        ];
        for (key, value) in grades.into_iter().filter(|(_, value)| value.is_some()) {
            map.serialize_entry(key, &value)?;
        }
        for (key, means) in [("overall", summary.overall), ("last_tenth", summary.last_tenth)] {
            map.serialize_entry(key, &means.of(measure).mean())?;
            map.serialize_entry(&format!("{key}_ci95"), &means.of(measure).ci95())?;
        }
        let asked = (!measure.is_free()).then(|| (measure, measure.keys()));
        for (measure, [mean, ci95]) in
            [(Measure::Return, ["mean_return".into(), "ci95".into()])].into_iter().chain(asked)
        {
            map.serialize_entry(&mean, &List(|| summary.series(measure).map(|point| point.0)))?;
            map.serialize_entry(&ci95, &List(|| summary.series(measure).map(|point| point.1)))?;
        }
        map.serialize_entry("mean_length", &List(|| summary.mean_lengths()))?;
        map.end()
    }
}
