//! What the gate attests.
