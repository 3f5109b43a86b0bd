//! What a person can ask for. The dashboard and the commands both come through here.

pub mod decide;
pub mod deliver;
pub mod demo;
pub mod doctor;
pub mod evaluate;
pub mod gate;
pub mod grade;
pub mod hook;
pub mod judge;
pub mod notify;
pub mod pair;
pub mod prove;
pub mod quiz;
pub mod record;
pub mod recover;
pub mod report;
pub mod verify;
