//! HQ in another game, and another program as HQ.

mod bad_lines;
mod exactness;
mod http;
mod levels;
mod manual;
mod programs;
mod support;
mod thin_hosts;
