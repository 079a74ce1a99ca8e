mod derived;
mod edits;
mod system;
