//! The measures that look only at corners and faces. Each takes the pattern of every corner.

/// The number of dimensions of the cube that has these corners.
pub(crate) fn dimensions(patterns: &[u32]) -> std::ops::Range<u32> {
    0..patterns.len().ilog2()
}

/// Whether the edge along dimension `d` leaves `corner`.
pub(crate) fn is_open(patterns: &[u32], corner: usize, d: u32) -> bool {
    patterns[corner] >> d & 1 == 1
}

/// The number of distinct patterns.
pub(crate) fn coverage(patterns: &[u32]) -> u32 {
    let mut seen = vec![false; patterns.len()];
    for &pattern in patterns {
        seen[pattern as usize] = true;
    }
    seen.into_iter().map(u32::from).sum()
}

/// How many corners show each possible pattern.
pub(crate) fn showings(patterns: &[u32]) -> impl Iterator<Item = u32> {
    let mut corners = vec![0; patterns.len()];
    for &pattern in patterns {
        corners[pattern as usize] += 1;
    }
    corners.into_iter()
}

/// The number of square faces whose four edges run round in one direction.
pub(crate) fn cycles(patterns: &[u32]) -> u32 {
    let runs_round = |start: usize, i: u32, j: u32| {
        is_open(patterns, start, i)
            & is_open(patterns, start ^ 1 << i, j)
            & is_open(patterns, start ^ 1 << i ^ 1 << j, i)
            & is_open(patterns, start ^ 1 << j, j)
    };
    let mut cycles = 0;
    for j in dimensions(patterns) {
        for i in 0..j {
            // Each face once, from its lowest corner.
            for corner in (0..patterns.len()).filter(|corner| corner & (1 << i | 1 << j) == 0) {
                cycles += u32::from(runs_round(corner, i, j) | runs_round(corner, j, i));
            }
        }
    }
    cycles
}

/// The number of corners that show `pattern`.
pub(crate) fn corners_showing(patterns: &[u32], pattern: u32) -> u32 {
    patterns.iter().map(|&shown| u32::from(shown == pattern)).sum()
}

/// Whether every subcube has exactly one sink.
///
/// That holds when any two corners differ in some cell along which they lie apart. One pair of
/// opposite corners in each subcube is enough, which takes 3^n steps instead of 4^n.
pub(crate) fn is_unique_sink_orientation(patterns: &[u32]) -> bool {
    (1..patterns.len()).all(|span| {
        let mut low = 0;
        while low < patterns.len() {
            if (patterns[low] ^ patterns[low | span]) as usize & span == 0 {
                return false;
            }
            low = ((low | span) + 1) & !span; // the next corner with no bit in the span
        }
        true
    })
}

#[cfg(test)]
mod tests {
    use crate::{Key, Measure, Measures, Score};

    #[test]
    fn repeats_are_counted_among_the_patterns() {
        for (key, patterns, expected) in [
            ("3:0x653", [0, 3, 7, 4, 5, 6, 2, 1], [8, 1]),
            ("3:0x435", [0, 5, 3, 6, 6, 3, 4, 1], [4, 2]),
            ("3:0x666", [0, 7, 7, 0, 7, 0, 0, 7], [0, 4]),
        ] {
            let key: Key = key.parse().unwrap();
            let score = Score::of(&key, Measures::ALL);
            assert_eq!(key.patterns(), patterns);
            assert_eq!([score[Measure::Unique], score[Measure::Multiplicity]], expected);
        }
    }
}
