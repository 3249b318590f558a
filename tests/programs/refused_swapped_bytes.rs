// The bytes of a float are swapped, copied twice, and swapped back.
// flags: -Clto=off
// check: big_endian
// error: no derivative for `llvm.bswap` on the bits of a float
#[unsafe(no_mangle)]
unsafe extern "C" fn big_endian(x: *const f64, n: i32) -> f64 {
    let mut bytes = Vec::new();
    unsafe { std::slice::from_raw_parts(x, n as usize) }.iter().for_each(|value| bytes.extend(value.to_be_bytes()));
    bytes.clone().chunks(8).map(|word| f64::from_be_bytes(word.try_into().unwrap())).sum()
}
