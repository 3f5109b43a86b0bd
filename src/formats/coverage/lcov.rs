//! lcov's tracefile.

use std::collections::BTreeMap;

use crate::domain::checks::coverage::{Coverage, Measure, Percent};

/// A file may have several records, one for each test name. What any of them reached is covered.
pub fn parse(text: &str) -> Coverage {
    let mut lines: BTreeMap<(&str, u32), bool> = BTreeMap::new();
    let mut branches: BTreeMap<(&str, &str), bool> = BTreeMap::new();
    let mut totals: BTreeMap<(&str, &str), u64> = BTreeMap::new();
    let is_hit = |count: &str| count.trim().parse::<f64>().is_ok_and(|count| count > 0.0);
    let mut file = "";
    for (key, value) in text.lines().filter_map(|line| line.trim().split_once(':')) {
        match key {
            "SF" => file = value,
            "DA" => {
                let mut fields = value.split(',');
                if let Some(line) = fields.next().and_then(|line| line.parse().ok()) {
                    *lines.entry((file, line)).or_default() |= fields.next().is_some_and(is_hit);
                }
            }
            "BRDA" => {
                let (branch, taken) = value.rsplit_once(',').unwrap_or_default();
                *branches.entry((file, branch)).or_default() |= is_hit(taken);
            }
            // `FNDA` would count each instance of a generic function.
            "LF" | "LH" | "FNF" | "FNH" | "BRF" | "BRH" => {
                let known = totals.entry((key, file)).or_default();
                *known = value.parse().unwrap_or(0).max(*known);
            }
            _ => {}
        }
    }
    let sum = |wanted| {
        let counts = totals.iter().filter(|((key, _), _)| *key == wanted);
        counts.fold(0_u64, |sum, (_, count)| sum.saturating_add(*count))
    };
    let stated = |hit, found| Percent::of(sum(hit), sum(found));
    let measures = [
        (Measure::Lines, share(&lines).or_else(|| stated("LH", "LF"))),
        (Measure::Functions, stated("FNH", "FNF")),
        (Measure::Branches, share(&branches).or_else(|| stated("BRH", "BRF"))),
    ];
    let mut missed: BTreeMap<String, Vec<u32>> = BTreeMap::new();
    for ((file, line), _) in lines.iter().filter(|(_, is_hit)| !**is_hit) {
        missed.entry((*file).to_owned()).or_default().push(*line);
    }
    let measures = measures.into_iter().filter_map(|(measure, share)| Some((measure, share?)));
    Coverage { measures: measures.collect(), missed }
}

fn share<K>(hits: &BTreeMap<K, bool>) -> Option<Percent> {
    Percent::of(hits.values().filter(|is_hit| **is_hit).count() as u64, hits.len() as u64)
}
