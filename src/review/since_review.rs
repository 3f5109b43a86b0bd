//! What changed since a review.
