//! Cuts a log into lines, in bounded memory, and joins those that YAML has folded.

/// A longer line is read in pieces.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
/// Each piece repeats this much of the one before, which is more than any error takes.
const OVERLAP_BYTES: usize = 16 << 10;

#[derive(Clone, Default)]
pub(super) struct Lines {
    /// The last whole line, for as long as the next may continue it.
    held: Vec<u8>,
    line: Vec<u8>,
}

fn indent(line: &[u8]) -> usize {
    line.iter()
        .take_while(|byte| matches!(byte, b' ' | b'-'))
        .count()
}

/// Whether the line starts with a key and a value, as in `  message: text`.
fn starts_value(line: &[u8]) -> bool {
    let rest = &line[indent(line)..];
    let key = rest
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    key > 0 && rest[key..].starts_with(b": ")
}

impl Lines {
    /// Takes the next bytes, which may end anywhere.
    pub fn feed(&mut self, bytes: &[u8], mut visit: impl FnMut(&[u8])) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.end_line(&mut visit);
            } else if self.line.len() > MAX_LINE_BYTES {
                self.flush(&mut visit);
                self.visit_start_of_line(&mut visit);
            }
        }
    }

    pub fn finish(&mut self, mut visit: impl FnMut(&[u8])) {
        self.end_line(&mut visit);
        self.flush(&mut visit);
    }

    fn flush(&mut self, visit: &mut impl FnMut(&[u8])) {
        visit(&self.held);
        self.held.clear();
    }

    fn end_line(&mut self, visit: &mut impl FnMut(&[u8])) {
        let line = self.line.trim_ascii_end();
        let is_continued = starts_value(&self.held)
            && line.starts_with(b" ")
            && indent(line) > indent(&self.held)
            && self.held.len() < MAX_LINE_BYTES;
        if !is_continued {
            visit(&self.held);
            self.held.clear();
            self.held.extend(line);
        } else if self.held.pop_if(|last| *last == b'\\').is_some() {
            // In double quotes a backslash ends the line, and another protects a space that starts the next.
            let rest = line.trim_ascii_start();
            self.held
                .extend(rest.strip_prefix(b"\\ ").map_or(rest, |_| &rest[1..]));
        } else {
            self.held.push(b' ');
            self.held.extend(line.trim_ascii_start());
        }
        self.line.clear();
    }

    /// The piece ends between words, since a name that is cut short would be another name.
    fn visit_start_of_line(&mut self, visit: &mut impl FnMut(&[u8])) {
        let rest = self.line[self.line.len() - OVERLAP_BYTES..].to_vec();
        let in_last_word = rest
            .iter()
            .rev()
            .take_while(|byte| !matches!(byte, b' ' | b'"'));
        visit(&self.line[..self.line.len() - in_last_word.count()]);
        self.line = rest;
    }
}
