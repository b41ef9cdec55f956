//! The `dragnet` command, and the files that it reads and writes.

mod ambiguous_names;
mod authoring;
mod bad_input;
mod bench;
mod command_line;
mod output_files;
mod plotted_barriers;
mod reviews;
mod sweeps;
mod tutorial;
