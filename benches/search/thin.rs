//! HQ as a host meets it that sends only positions and sightings.

use std::collections::VecDeque;

use dragnet_hq_protocol::{Answer, Begin, Desk, Message, Peer, Status};

/// It strips each line to the fields that a host must give, and drops every other kind.
#[derive(Default)]
pub struct Thin {
    desk: Desk,
    answers: VecDeque<Result<Answer, String>>,
}

impl Peer for Thin {
    fn send(&mut self, messages: Vec<Message>) {
        for message in messages.into_iter().filter_map(strip) {
            match self.desk.tell(message) {
                Ok(answers) => self.answers.extend(answers.into_iter().map(Ok)),
                Err(fault) => self.answers.push_back(Err(fault.to_string())),
            }
        }
    }

    fn receive(&mut self) -> Result<Answer, String> {
        self.answers.pop_front().ok_or("said nothing")?
    }
}

fn strip(message: Message) -> Option<Message> {
    Some(match message {
        Message::Begin(it) => {
            let Begin { map, map_data, seed, start_time, objectives, .. } = *it;
            Message::Begin(
                Begin { map, map_data, seed, start_time, objectives, ..Begin::default() }.into(),
            )
        }
        // A host knows which of its men are sentries.
        Message::Status(it) => {
            let Status { t, from, at, strength, stays, .. } = *it;
            let can = stays.then(Vec::new);
            Message::Status(Status { t, from, at, strength, can, ..Status::default() }.into())
        }
        Message::Sighting(it) => Message::sighting(it.t, &it.from, it.at),
        Message::Time(_) | Message::View(_) => message,
        _ => return None,
    })
}
