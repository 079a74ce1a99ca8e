mod derived;
mod edits;
mod keystrokes;
mod routes;
mod system;
