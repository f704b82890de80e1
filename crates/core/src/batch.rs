//! Many given keys, as an engine takes them.

use crate::{Key, Order};

/// Keys of one order, packed end to end for an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyBatch {
    order: Order,
    words: Vec<u32>,
}

impl KeyBatch {
    /// An empty batch.
    pub fn new(order: Order) -> Self {
        Self { order, words: Vec::new() }
    }

    /// The keys whose [`Key::words`] these are. A last key that lacks some is dropped.
    pub fn from_words(order: Order, mut words: Vec<u32>) -> Self {
        words.truncate(words.len() / order.words() * order.words());
        Self { order, words }
    }

    /// Appends a key.
    ///
    /// # Panics
    /// If the key has another order than the batch.
    pub fn push(&mut self, key: &Key) {
        assert_eq!(key.order(), self.order, "a batch holds keys of one order");
        self.words.extend(key.words());
    }

    /// The order of every key.
    pub fn order(&self) -> Order {
        self.order
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.words.len() / self.order.words()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Each key's [`Key::words`], one key after another.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The keys, in the order they were pushed.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let words = self.words.chunks(self.order.words());
        words.map(|words| Key::from_words(self.order, words.to_vec()))
    }
}
