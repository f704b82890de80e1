//! A loop whose variable is a constant.

/// `unrolled!(d < N => { … })` is `for d in 0..N { … }`, for `N` up to 13, except that the body is
/// written out once for each `d`. So `d` can be a generic argument, or index a table at compile time.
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
