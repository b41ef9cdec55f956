//! Where each value of a RON text is. The `ron` crate reads the values, but keeps no places
//! and gives up on a faulty text. Messages and overrides need both.

use std::ops::Range;

use serde_json::Value;

const MAX_DEPTH: usize = 64;

/// One value. The text need not be valid: the outline just stops where it makes no sense.
#[derive(Debug, Default)]
pub(super) struct Node {
    pub span: Range<usize>,
    /// Where its opening bracket is, if it has one.
    pub bracket: Option<usize>,
    /// By field name, map key or index.
    pub children: Vec<(String, Node)>,
}

impl Node {
    pub fn of(text: &str) -> Self {
        let mut cursor = Cursor { text, at: 0 };
        cursor.skip_blanks();
        while cursor.rest().starts_with("#!") {
            cursor.skip_past("]");
            cursor.skip_blanks();
        }
        cursor.value(0)
    }

    /// The deepest value along a path, and the part of the path that is left.
    pub fn descend<'p>(&self, path: &'p [String]) -> (&Self, &'p [String]) {
        let child = path.first().and_then(|step| self.children.iter().find(|(key, _)| key == step));
        child.map_or((self, path), |(_, child)| child.descend(&path[1..]))
    }

    pub fn restore_words(&self, text: &str, value: &mut Value) {
        for (key, child) in &self.children {
            let Some(value) = value.get_mut(key) else { continue };
            let word = &text[child.span.clone()];
            if value.is_null() && word != "None" && word.chars().all(char::is_alphabetic) {
                *value = word.into();
            }
            child.restore_words(text, value);
        }
    }
}

/// Each string, number, word, bracket, mark and blank, with the byte that it starts at. Comments are left out.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut cursor = Cursor { text, at: 0 };
    std::iter::from_fn(move || {
        while cursor.skip_comment() {}
        let (start, first) = (cursor.at, cursor.rest().chars().next()?);
        cursor.skip_atom();
        cursor.at = cursor.at.max(start + first.len_utf8());
        Some((start, &text[start..cursor.at]))
    })
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, any_of: &[char]) -> bool {
        self.skip_blanks();
        let found = self.rest().starts_with(any_of);
        self.at += usize::from(found);
        found
    }

    fn skip_past(&mut self, end: &str) {
        self.at =
            self.rest().find(end).map_or(self.text.len(), |found| self.at + found + end.len());
    }

    fn skip_blanks(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            if !self.skip_comment() {
                return;
            }
        }
    }

    /// Says whether there was one.
    fn skip_comment(&mut self) -> bool {
        match self.rest().get(..2) {
            Some("//") => self.skip_past("\n"),
            Some("/*") => self.skip_past("*/"),
            _ => return false,
        }
        true
    }

    /// A string, a number or a word.
    fn skip_atom(&mut self) {
        let hashes = self
            .rest()
            .strip_prefix('r')
            .map(|raw| (raw.len() - raw.trim_start_matches('#').len(), raw));
        if let Some((hashes, _)) = hashes.filter(|&(hashes, raw)| raw[hashes..].starts_with('"')) {
            self.at += hashes + 2;
            self.skip_past(&format!("\"{}", "#".repeat(hashes)));
        } else if let Some(inside) = self.rest().strip_prefix('"') {
            let mut is_escaped = false;
            let close = inside.find(|c| {
                !std::mem::replace(&mut is_escaped, false) && {
                    is_escaped = c == '\\';
                    c == '"'
                }
            });
            self.at += close.map_or(inside.len() + 1, |close| close + 2);
        } else {
            let ends = |c: char| c.is_whitespace() || "()[]{},:/".contains(c);
            self.at += self.rest().find(ends).unwrap_or(self.rest().len());
        }
    }

    fn value(&mut self, depth: usize) -> Node {
        self.skip_blanks();
        let start = self.at;
        self.skip_atom();
        let mut node = Node { span: start..self.at, ..Node::default() };
        if depth < MAX_DEPTH && self.eat(&['(', '[', '{']) {
            node.bracket = Some(self.at - 1);
            loop {
                let first = self.value(depth + 1);
                if first.span.is_empty() {
                    break;
                }
                node.children.push(match self.eat(&[':']) {
                    true => {
                        (self.text[first.span].trim_matches('"').to_owned(), self.value(depth + 1))
                    }
                    false => (node.children.len().to_string(), first),
                });
                self.eat(&[',']);
            }
            self.eat(&[')', ']', '}']);
            node.span.end = self.at;
        }
        node
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_values_past_comments_strings_and_brackets() {
        let text = r##"// (
            A(name: "a \" ) b", raw: r#"x"y"#, /* , */ list: [1, B(c: -2.5)], map: {"k": Xz(1, 2)},)"##;
        let root = Node::of(text);
        let at = |path: &str| {
            &text[root
                .descend(&path.split('.').map(str::to_owned).collect::<Vec<_>>())
                .0
                .span
                .clone()]
        };
        assert_eq!(at("name"), r#""a \" ) b""#);
        assert_eq!(at("list.1.c"), "-2.5");
        assert_eq!(at("map.k"), "Xz(1, 2)");
    }

    #[test]
    fn any_prefix_of_a_text_has_an_outline() {
        let text = "A(é: \"ü\\\"\", b: [r#\"x\"#, {1: (/* c */";
        for (end, _) in text.char_indices() {
            assert!(Node::of(&text[..end]).span.end <= end);
        }
    }
}
