//! Cobertura XML.

use std::collections::BTreeMap;

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use crate::domain::{
    checks::coverage::{Coverage, Measure, Percent},
    path::resolve,
};

pub fn parse(xml: &str) -> Result<Coverage, String> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut coverage = Coverage::default();
    // A line is listed under its class, and again under its method.
    let mut lines: BTreeMap<(String, u32), bool> = BTreeMap::new();
    let (mut sources, mut file, mut depth, mut in_source) = (Vec::new(), String::new(), 0, false);
    loop {
        let offset = reader.buffer_position();
        let event = reader.read_event();
        match event
            .map_err(|cause| format!("it is not well-formed XML at byte {offset}: {cause}"))?
        {
            Event::Start(element) => {
                depth += 1;
                let number = |name| attribute(&element, name)?.parse::<f64>().ok();
                in_source = element.local_name().as_ref() == "source";
                match element.local_name().as_ref() {
                    "coverage" => {
                        let lines = number("line-rate").map(Percent::of_chance);
                        coverage.measures.extend(lines.map(|share| (Measure::Lines, share)));
                        // Where branches were not measured, writers still give a rate of 0.
                        let has_branches = number("branches-valid")
                            .map_or(number("branch-rate") > Some(0.0), |valid| valid > 0.0);
                        let branches = number("branch-rate").filter(|_| has_branches);
                        let branches =
                            branches.map(|rate| (Measure::Branches, Percent::of_chance(rate)));
                        coverage.measures.extend(branches);
                    }
                    "class" => file = attribute(&element, "filename").unwrap_or_default(),
                    "line" => {
                        let line = (file.clone(), number("number").unwrap_or(0.0) as u32);
                        *lines.entry(line).or_default() |= number("hits") > Some(0.0);
                    }
                    _ => {}
                }
            }
            Event::Text(text) if in_source => sources.push(text.as_ref().trim().to_owned()),
            Event::End(_) => (depth, in_source) = (depth - 1, false),
            Event::Eof if depth > 0 => return Err("it ends part-way".to_owned()),
            Event::Eof => break,
            _ => {}
        }
    }
    let hit = lines.values().filter(|is_hit| **is_hit).count();
    if let Some(counted) = Percent::of(hit as u64, lines.len() as u64) {
        coverage.measures.entry(Measure::Lines).or_insert(counted);
    }
    for ((file, line), _) in lines.into_iter().filter(|(_, is_hit)| !is_hit) {
        let path = match sources.as_slice() {
            [only] => resolve(only, &file),
            _ => file,
        };
        coverage.missed.entry(path).or_default().push(line);
    }
    Ok(coverage)
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
