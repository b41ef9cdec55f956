//! Text for XML. The libraries escape markup, and pass on characters that XML cannot hold at all.

/// Puts U+FFFD in the place of each control character, U+FFFE and U+FFFF.
pub(super) fn xml_text(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
