//! Two macros that work out the kernel's constant operands at compile time, from a formula for
//! each byte. They are macros because a `const fn` cannot take a closure.

/// `table!(i < 4 => 2 * i)` is the constant `[0u8, 2, 4, 6]`.
macro_rules! table {
    ($i:ident < $len:literal => $element:expr) => {
        const {
            let (mut table, mut $i) = ([0; $len], 0usize);
            while $i < $len {
                table[$i] = $element as u8;
                $i += 1;
            }
            table
        }
    };
}

/// In every byte of `x.times(xor_of!(k => mask))`, bit `k` is the exclusive-or of the bits that
/// `mask` picks from the same byte of `x`. So `xor_of!(k => 1 << (7 - k))` reverses each byte, and
/// `xor_of!(k => 1 << k | 1)` compares each bit with bit 0.
macro_rules! xor_of {
    ($k:ident => $mask:expr) => {
        $crate::matrix::eight::every_matrix(table!(row < 8 => { let $k = 7 - row; $mask }))
    };
}
