//! Findings as they are listed: those with one cause share a row.

use super::finding::Finding;

#[derive(Debug, Clone)]
pub struct FindingRow<'a> {
    /// The gravest of its members.
    pub lead: &'a Finding,
    /// All that one decision is about, the lead among them.
    pub members: Vec<&'a Finding>,
}

impl<'a> FindingRow<'a> {
    /// In the order of `findings`, which have the gravest first.
    pub fn all(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Self> {
        let mut rows: Vec<Self> = Vec::new();
        for finding in findings {
            match rows.iter_mut().find(|row| row.lead.shares_row_with(finding)) {
                Some(row) => row.members.push(finding),
                None => rows.push(Self { lead: finding, members: vec![finding] }),
            }
        }
        rows
    }

    /// One line for all its members.
    pub fn headline(&self) -> String {
        match self.members.len() {
            1 => self.lead.message.clone(),
            count => format!("{} (and {} more like it)", self.lead.message, count - 1),
        }
    }
}
