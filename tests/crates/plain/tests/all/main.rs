mod activities;
mod language;
mod rules;
mod soundness;
