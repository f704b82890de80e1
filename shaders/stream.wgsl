// The key stream: Threefry-4x32-20 seeds xoshiro128++. `starmaze_core` has the plain form.

var<private> generator: vec4<u32>;

fn rotate_left(word: u32, bits: u32) -> u32 {
    return (word << bits) | (word >> (32u - bits));
}

fn two_rounds(x: vec4<u32>, rotations: vec4<u32>) -> vec4<u32> {
    let a = x.x + x.y;
    let b = rotate_left(x.y, rotations.x) ^ a;
    let c = x.z + x.w;
    let d = rotate_left(x.w, rotations.y) ^ c;
    return vec4(a + d, rotate_left(b, rotations.w) ^ (c + b), c + b, rotate_left(d, rotations.z) ^ (a + d));
}

fn even_rounds(x: vec4<u32>) -> vec4<u32> {
    return two_rounds(two_rounds(x, vec4(10u, 26u, 11u, 21u)), vec4(13u, 27u, 23u, 5u));
}

fn odd_rounds(x: vec4<u32>) -> vec4<u32> {
    return two_rounds(two_rounds(x, vec4(6u, 20u, 17u, 11u)), vec4(25u, 10u, 18u, 20u));
}

fn seed_generator(key: u32, tag: u32, part: u32) {
    let k = vec4(parameters.seed, parameters.threshold, ORDER);
    let parity = 0x1BD11BDAu ^ k.x ^ k.y ^ k.z ^ k.w;
    let low = parameters.first.x + key;
    let high = parameters.first.y + u32(low < key);
    var x = vec4(low, high, tag, part) + k;
    x = even_rounds(x) + vec4(k.yzw, parity + 1u);
    x = odd_rounds(x) + vec4(k.zw, parity, k.x + 2u);
    x = even_rounds(x) + vec4(k.w, parity, k.x, k.y + 3u);
    x = odd_rounds(x) + vec4(parity, k.xy, k.z + 4u);
    generator = even_rounds(x) + vec4(k.xyz, k.w + 5u);
}

// 32 fair coins.
fn next_draw() -> u32 {
    let s = generator;
    generator = vec4(s.x ^ s.w ^ s.y, s.y ^ s.z ^ s.x, s.z ^ s.x ^ (s.y << 9u), rotate_left(s.w ^ s.y, 11u));
    return rotate_left(s.x + s.w, 7u) + s.x;
}
