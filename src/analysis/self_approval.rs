//! An agent that decides on its own work.
