//! Replays a random piece of a card's step on a trusted engine.

use starmaze_core::{Engine, EngineError, IndexRange, Outcome};

use super::ledger::{Claim, Step};
use crate::checks::confirm_extremes;
use crate::engines::AUDIT_ONE_IN;

const LEAST_KEYS: u64 = 64;

/// A card's answer to a claim, with the piece that is to be replayed kept apart.
pub(super) struct Audit {
    pub(super) claim: Claim,
    pub(super) piece: IndexRange,
    of_piece: Outcome,
    pub(super) of_the_rest: Outcome,
}

impl Audit {
    /// Places the piece. The auditor has time for `affordable` keys.
    pub(super) fn new(claim: Claim, affordable: u64) -> Self {
        let range = claim.range;
        let keys = (range.count() / AUDIT_ONE_IN as u64).min(affordable).max(LEAST_KEYS);
        let offset = rand::random_range(0..=range.count().saturating_sub(keys));
        let piece = range.skip(offset).unwrap_or(range).take(keys);
        Self { claim, piece, of_piece: Outcome::default(), of_the_rest: Outcome::default() }
    }

    /// The claim's keys, in the order that the card must do them.
    ///
    /// The piece comes last. So a card that goes wrong and stays wrong is caught before any of its
    /// bad work counts.
    pub(super) fn parts(&self) -> impl Iterator<Item = IndexRange> + use<> {
        let (range, piece) = (self.claim.range, self.piece);
        let offset = piece.first() - range.first();
        let before = (offset > 0).then(|| range.take(offset));
        [before, range.skip(offset + piece.count()), Some(piece)].into_iter().flatten()
    }

    /// Adds the card's next batch, and says whether that was the last.
    pub(super) fn add(&mut self, batch: IndexRange, outcome: Outcome) -> bool {
        let is_of_piece = self.piece.indices().contains(&batch.first());
        if is_of_piece { &mut self.of_piece } else { &mut self.of_the_rest }.append(outcome);
        batch.last() == self.piece.last()
    }

    /// The auditor's answer for the piece.
    pub(super) fn replay(&self, auditor: &mut dyn Engine) -> Result<Outcome, EngineError> {
        auditor.sample(&self.claim.query, self.piece)
    }

    /// The whole step, if the piece agrees and the reference confirms the extreme keys.
    pub(super) fn judge(self, replayed: &Outcome) -> Result<Step, EngineError> {
        let Self { claim, piece, of_piece, of_the_rest: mut outcome } = self;
        if of_piece != *replayed {
            let (first, last) = (piece.first(), piece.last());
            return Err(EngineError::WrongAnswer(format!(
                "an audit of keys {first} to {last} disagreed"
            )));
        }
        let at = outcome.rows.partition_point(|row| row.index < piece.first());
        outcome.rows.splice(at..at, of_piece.rows);
        outcome.tally.absorb(of_piece.tally);
        confirm_extremes(&outcome.tally, claim.query.condition(), |index| {
            claim.query.dice().key(index)
        })
        .map_err(EngineError::WrongAnswer)?;
        Ok(Step { claim, outcome, audited_keys: piece.count() })
    }
}
