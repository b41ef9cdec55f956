//! Makes a request safe to send again. A line that has come before gets the answers that it got then.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_128;

use super::commander::MAX_JUMP_S;
use super::desk::Desk;
use crate::fault::Fault;
use crate::wire::{Answer, Message};

/// The newest lines are remembered, up to so many, and so many bytes of answers.
const MAX_LINES: usize = 50_000;
const MAX_BYTES: usize = 8 << 20;

/// A desk that takes lines in batches.
pub struct Retries {
    desk: Desk,
    /// By each line's digest, its answers as JSON, with a comma after each.
    answered: BTreeMap<u128, Vec<u8>>,
    oldest_first: VecDeque<u128>,
    bytes: usize,
}

impl Retries {
    pub fn new(desk: Desk) -> Self {
        Self { desk, answered: BTreeMap::new(), oldest_first: VecDeque::new(), bytes: 0 }
    }

    /// Gives the answers as a JSON array.
    pub fn exchange(&mut self, lines: Vec<Value>) -> Vec<u8> {
        let (mut out, mut taken, mut last) = (b"[".to_vec(), BTreeSet::new(), None);
        let (mut began, mut has_begun) = (self.desk.seconds(), false);
        for (number, line) in (1..).zip(lines) {
            let t = line.get("t").and_then(Value::as_f64);
            let outcome = Message::from_json(line).and_then(|message| {
                let digest = xxh3_128(&serde_json::to_vec(&message).unwrap_or_default());
                if let Message::Begin(_) = message {
                    if has_begun {
                        return Err(Fault::at("type", "a request may begin only one game"));
                    }
                    // Begun again, a game gives the same answers, so nothing of it need be remembered.
                    let answers = self.desk.tell(message)?;
                    *self = Self::new(std::mem::take(&mut self.desk));
                    (began, has_begun, taken, last) =
                        (self.desk.seconds(), true, BTreeSet::new(), None);
                    return Ok(as_json(&answers));
                }
                match (self.answered.get(&digest), t) {
                    (Some(before), _) => {
                        Ok(if taken.insert(digest) { before.clone() } else { Vec::new() })
                    }
                    (_, Some(t)) if began.is_some_and(|it| t > it + MAX_JUMP_S + 1.0) => {
                        let cause =
                            format!("a request may move the time on by at most {MAX_JUMP_S} s");
                        Err(Fault::at("t", cause))
                    }
                    // With no time, it asks how things stand now.
                    (_, None) => self.desk.tell(message).map(|it| self.with_last(last, &it)),
                    _ => {
                        let answers = as_json(&self.desk.tell(message)?);
                        self.remember(digest, &answers);
                        taken.insert(digest);
                        last = Some(digest);
                        Ok(answers)
                    }
                }
            });
            out.extend(outcome.unwrap_or_else(|fault| as_json(&[Answer::error(&fault, number)])));
        }
        let rest = self.desk.catch_up();
        out.extend(self.with_last(last, &rest));
        out.pop_if(|it| *it == b',');
        out.push(b']');
        out
    }

    /// Orders that no line of their own brought are remembered with the last line that moved the time on.
    fn with_last(&mut self, last: Option<u128>, answers: &[Answer]) -> Vec<u8> {
        let kept = answers.iter().filter(|it| !matches!(it, Answer::View(_)));
        last.into_iter().for_each(|digest| self.remember(digest, &as_json(kept.clone())));
        as_json(answers)
    }

    fn remember(&mut self, digest: u128, answers: &[u8]) {
        self.oldest_first.extend((!self.answered.contains_key(&digest)).then_some(digest));
        self.answered.entry(digest).or_default().extend(answers);
        self.bytes += answers.len();
        while (self.bytes > MAX_BYTES || self.answered.len() > MAX_LINES)
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.bytes -= self.answered.remove(&oldest).map_or(0, |it| it.len());
        }
    }
}

fn as_json<'a>(answers: impl IntoIterator<Item = &'a Answer>) -> Vec<u8> {
    let mut text = Vec::new();
    for answer in answers {
        serde_json::to_writer(&mut text, answer).expect("an answer is plain data");
        text.push(b',');
    }
    text
}
