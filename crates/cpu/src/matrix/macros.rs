//! Three macros that work out at compile time what the kernel's instructions need as constants.
//!
//! They are macros because a `const fn` cannot take a closure, nor a loop make a constant.

/// `unrolled!(d < N => { … })` is `for d in 0..N { … }`, for `N` up to 13, except that `d` is a
/// constant. So it can be a generic argument, or appear in [`table!`] and [`xor_of!`].
macro_rules! unrolled {
    ($i:ident in [$($n:literal),*] => $body:block) => {$({
        #[allow(non_upper_case_globals, reason = "it stands for a loop's variable")]
        const $i: usize = $n;
        $body
    })*};
    ($i:ident < $end:expr => $body:block) => {
        unrolled!($i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] => {
            if const { $i < $end } $body
        })
    };
}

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
