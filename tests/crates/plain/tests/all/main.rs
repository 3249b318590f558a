mod activities;
mod language;
mod rules;
mod soundness;

static SQUARE: f64 = 2.0;
