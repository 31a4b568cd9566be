//! Finds the ends of JSON values many bytes at a time. In each mask, bit n stands for byte n.

use wide::{u8x16, u8x64};

/// The first `N` bytes, filled up with zeros.
#[inline(always)]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    match bytes.first_chunk() {
        Some(whole) => *whole,
        None => last_block(bytes),
    }
}

#[cold]
fn last_block<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}

/// The place of the first quote, backslash or control character from `place` on, or the end.
#[inline(always)]
pub(super) fn plain_end(bytes: &[u8], mut place: usize) -> usize {
    loop {
        let block = u8x16::from_array(padded(bytes.get(place..).unwrap_or_default()));
        let stops = block.simd_eq(u8x16::splat(b'"'))
            | block.simd_eq(u8x16::splat(b'\\'))
            | block.simd_lt(u8x16::splat(b' '));
        match stops.to_bitmask() {
            0 => place += 16,
            stops => return place + stops.trailing_zeros() as usize,
        }
    }
}

/// Tells which bytes stand in quotes, block after block.
#[derive(Default)]
struct Quoting {
    /// Whether the last block ended with a backslash that escapes the first byte of the next.
    has_open_escape: bool,
    has_open_quote: bool,
}

impl Quoting {
    fn escaped(&mut self, backslashes: u64) -> u64 {
        let mut escaped = u64::from(std::mem::take(&mut self.has_open_escape));
        let mut escaping = backslashes & !escaped;
        while escaping != 0 {
            let first = escaping & escaping.wrapping_neg();
            self.has_open_escape = first == 1 << 63;
            escaped |= first << 1;
            escaping &= !(first | first << 1);
        }
        escaped
    }

    fn quoted(&mut self, quotes: u64, backslashes: u64) -> u64 {
        // This sets each bit that has an odd number of quotes up to it.
        let mut quoted = quotes & !self.escaped(backslashes);
        for distance in [1, 2, 4, 8, 16, 32] {
            quoted ^= quoted << distance;
        }
        if self.has_open_quote {
            quoted = !quoted;
        }
        self.has_open_quote = quoted >> 63 == 1;
        quoted
    }
}

/// The length of the list or map that `bytes` start with. None if it does not end.
pub(super) fn container_length(bytes: &[u8]) -> Option<usize> {
    let mut quoting = Quoting::default();
    let mut depth = 0_usize;
    for (index, block) in bytes.chunks(64).enumerate() {
        let block = u8x64::from_array(padded(block));
        let equal_to = |byte| block.simd_eq(u8x64::splat(byte));
        let quoted = quoting.quoted(equal_to(b'"').to_bitmask(), equal_to(b'\\').to_bitmask());
        let opening = (equal_to(b'{') | equal_to(b'[')).to_bitmask() & !quoted;
        let closing = (equal_to(b'}') | equal_to(b']')).to_bitmask() & !quoted;

        let mut brackets = opening | closing;
        while brackets != 0 {
            let place = brackets.trailing_zeros();
            let opens = (opening >> place & 1) as usize;
            depth = (depth + 2 * opens).checked_sub(1)?;
            if depth == 0 {
                return Some(index * 64 + place as usize + 1);
            }
            brackets &= brackets - 1;
        }
    }
    None
}
