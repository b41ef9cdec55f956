//! The field's one border with HQ, whoever HQ is.

pub(crate) mod commander;
mod outside;
mod post;
mod replies;

pub use commander::{Commander, HqLines};
pub(crate) use outside::Outside;
pub(crate) use post::CommandPost;
