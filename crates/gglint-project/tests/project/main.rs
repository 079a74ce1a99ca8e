mod derived;
mod edits;
mod routes;
mod system;
