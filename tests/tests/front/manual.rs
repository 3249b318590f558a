//! The C examples of the manual print what their comments say.

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};

#[test]
fn the_programs_in_the_page_on_requests_run() {
    let blocks = include_str!("../../../docs/requests.md").split("```c\n").skip(1);
    let programs: Vec<_> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert!(!programs.is_empty());
    for text in programs {
        let (_, promised) = text.split_once("// prints ").unwrap();
        let printed = Program::from_c(text).check(Level::O2, &Rules::builtin()).unwrap();
        assert_eq!(printed.lines().next(), promised.lines().next());
    }
}
