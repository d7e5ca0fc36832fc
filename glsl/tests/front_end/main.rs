//! The front end, tested through its public interface, against glslang and the driver.

mod driver;
mod glslang;
mod limits;
mod linking;
mod preprocessor;
mod printing;
mod support;
mod translation;
mod verdicts;
