//! May this merge?
