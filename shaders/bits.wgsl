// Bit tricks that both scoring kernels use.

// Four rows of a bit matrix, twice.
struct Rows {
    low: vec4<u32>,
    high: vec4<u32>,
}

// The bit positions whose own bit `d` is 0, for `d` below 5: 0x55555555, 0x33333333 and so on.
fn low_positions(d: u32) -> u32 {
    let first_four = select(
        select(0x00FF00FFu, 0x0F0F0F0Fu, d == 2u),
        select(0x33333333u, 0x55555555u, d == 0u),
        d < 2u,
    );
    return select(first_four, 0x0000FFFFu, d == 4u);
}

// All ones if bit `d` of `number` is set, else zero.
fn bit_as_mask(number: u32, d: u32) -> u32 {
    return 0u - ((number >> d) & 1u);
}

// `1 << (byte(word, number) % 32)`. The hardware's shift takes the remainder by itself, so the
// first byte needs no picking out.
fn bit_named_by_byte(word: u32, number: u32) -> u32 {
    return 1u << (select(byte(word, number), word, number == 0u) & 31u);
}

// The bits of `ones` where `mask` is 1, and of `zeros` where it is 0.
fn blend(mask: u32, ones: vec4<u32>, zeros: vec4<u32>) -> vec4<u32> {
    return (ones & vec4(mask)) | (zeros & vec4(~mask));
}

// Swaps the choice between `low` and `high` with bit `d` of the bit position.
fn exchange(low: vec4<u32>, high: vec4<u32>, d: u32) -> Rows {
    let distance = vec4(1u << d);
    // NVIDIA blends in one instruction if the mask is a variable, and in two if it is a constant.
    let mask = low_positions(d) << parameters.zero;
    return Rows(blend(mask, low, high << distance), blend(mask, low >> distance, high));
}

// Transposes the 8 by 8 matrix in each byte. Each byte of the result is one column of the input,
// with row `r` at bit `r`. The columns come in an order that is the same for every input.
fn transpose_bytes(rows: Rows) -> Rows {
    let a = exchange(rows.low, rows.high, 2u);
    let b = exchange(vec4(a.low.xy, a.high.xy), vec4(a.low.zw, a.high.zw), 1u);
    return exchange(vec4(b.low.xz, b.high.xz), vec4(b.low.yw, b.high.yw), 0u);
}
