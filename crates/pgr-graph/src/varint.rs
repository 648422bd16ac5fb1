//! Integers in LEB128, and strings that follow their length.

/// The most bytes that one integer takes.
pub(crate) const LONGEST: usize = 10;

#[inline]
pub(crate) fn put(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline]
pub(crate) fn take(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for at in 0..LONGEST {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << (7 * at);
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

pub(crate) fn put_string(out: &mut Vec<u8>, string: &[u8]) {
    put(out, string.len() as u64);
    out.extend_from_slice(string);
}

#[inline]
pub(crate) fn take_string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = usize::try_from(take(bytes)?).ok()?;
    bytes.split_off(..len)
}
