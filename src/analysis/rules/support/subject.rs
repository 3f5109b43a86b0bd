//! The whole change, as the rules see it.

use std::{
    sync::{Arc, OnceLock},
    thread,
};

use rayon::prelude::*;

use super::{file::File, lineage::Lineage, product::ProductChange};

pub struct Subject<'a> {
    pub files: &'a [Arc<File>],
    /// Those that may hold tests, parsed.
    pub tested: Vec<&'a File>,
    pub lineage: Lineage<'a>,
    product: OnceLock<ProductChange<'a>>,
}

impl<'a> Subject<'a> {
    pub fn new(files: &'a [Arc<File>]) -> Self {
        let tested: Vec<&File> =
            files.iter().filter(|file| file.may_hold_tests).map(|file| &**file).collect();
        tested.par_iter().for_each(|file| file.prepare());
        let lineage = Lineage::of(&tested);
        Self { files, tested, lineage, product: OnceLock::new() }
    }

    /// It needs every file parsed, so it waits until a rule has a test to account for.
    pub fn product(&self) -> &ProductChange<'a> {
        self.product.get_or_init(|| {
            // Not on rayon's threads: one of them could take up a rule that then waits for this very value.
            let shares =
                self.files.chunks(self.files.len().div_ceil(rayon::current_num_threads()).max(1));
            thread::scope(|scope| {
                shares.for_each(|share| {
                    drop(scope.spawn(|| share.iter().for_each(|file| file.prepare())))
                })
            });
            ProductChange::of(self.files)
        })
    }
}
