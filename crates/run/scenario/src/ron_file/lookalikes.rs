//! Finds characters that look like RON's own and are not, as word processors and web pages put them in.

use super::outline::tokens;

/// What it is, and what to type in its place.
fn describe(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' | '‟' | '‘' | '’' | '‚' | '«' | '»' | '″' | '＂' => {
            ("a curly quote", "a straight one, \"")
        }
        '−' => ("a Unicode minus sign", "a hyphen, -"),
        '‐'..='―' | '－' => ("a dash", "a hyphen, -"),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "a plain space"),
        '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => ("a special space", "a plain space"),
        '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
            ("an invisible character", "nothing")
        }
        '！'..='～' => ("a full-width character", "the ordinary one"),
        _ => return None,
    })
}

/// The one that explains why a text failed to parse at a byte: its own byte, and what to do about it.
pub(super) fn culprit(text: &str, failed_at: usize) -> Option<(usize, String)> {
    let (mut suspect, mut before) = (None, "");
    for (start, token) in tokens(text).take_while(|token| token.0 <= failed_at) {
        let is_text = token.starts_with('"') || token.starts_with("r\"") || token.starts_with("r#");
        let mut found =
            token.char_indices().filter_map(|(at, it)| Some((start + at, it, describe(it)?)));
        if is_text {
            suspect = found.find(|it| it.2.0 == "a curly quote");
        } else if let Some(found) = found.next() {
            suspect = Some(found);
            break;
        } else if before.starts_with('"') && token.starts_with([',', ':', ')', ']', '}']) {
            // That text ended where one should, so no curly quote in it was meant to end it.
            suspect = None;
        }
        before = if token.trim().is_empty() { before } else { token };
    }
    suspect.map(|(at, character, (what, instead))| {
        (
            at,
            format!("this is {what} (U+{:04X}); type {instead} in its place", u32::from(character)),
        )
    })
}

#[cfg(test)]
mod tests {
    use crate::parse_action;

    #[test]
    fn an_error_names_the_character_that_caused_it_and_its_place() {
        for (text, words) in [
            ("Stop(“supply”)", "1:6: this is a curly quote"),
            ("Stop(\"supply”)", "1:13: this is a curly quote"),
            ("Attack(who: \"a”, target: \"b\")", "1:15: this is a curly quote"),
            ("Stop(‘supply’)", "curly quote"),
            ("Noise(at: Xz(1,\u{a0}2), metres: 3)", "1:16: this is a non-breaking space"),
            ("\u{a0}\u{a0}Jam(true)", "1:1: this is a non-breaking space"),
            ("Noise(\n  at: Xz(−1, 2), metres: 3)", "2:10: this is a Unicode minus"),
            ("Noise(at: Xz(1, –2), metres: 3)", "a dash"),
            ("Noise(at: Xz(1\u{202f}000, 2), metres: 3)", "non-breaking space"),
            ("Noise(at： Xz(1, 2), metres: 3)", "full-width"),
            ("Jam\u{200b}(true)", "invisible"),
        ] {
            let error = parse_action(text).unwrap_err().to_string();
            assert!(error.contains(words), "{text}: {error}");
        }
    }

    #[test]
    fn one_in_a_comment_or_a_text_or_past_the_fault_is_not_blamed() {
        assert!(parse_action("// “so” − no\nSay(text: \"“Go” −\u{a0}now\")").is_ok());
        for text in ["/* − */ Say(text: \"“Go”\", too: 1)", "Say(txet: \"a\", to: “b”)"] {
            let error = parse_action(text).unwrap_err().to_string();
            assert!(error.contains("Unexpected field"), "{text}: {error}");
        }
    }
}
