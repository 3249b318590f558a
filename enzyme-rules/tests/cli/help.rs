//! Help, completions and colour.

use crate::{error, folder_of, run, shell, stdout};

#[test]
fn every_command_has_help_with_an_example() {
    let folder = folder_of(&[]);
    let help = stdout(run(&folder, "--help"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(names.contains(&"c++") && help.contains("Examples:"), "{help}");
    for name in names {
        assert!(stdout(run(&folder, &format!("{name} --help"))).contains("\nExample"), "{name}");
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let script = r#"
        source <(enzyme-rules completions bash)
        set +eu
        completer=$(complete -p enzyme-rules | sed 's/.*-F //; s/ .*//')
        complete_last() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); $completer "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"; }
        complete_last enzyme-rules pl
        complete_last enzyme-rules diff --mode f
        complete_last enzyme-rules check --tol"#;
    assert_eq!(stdout(shell(&folder_of(&[]), script)), "plugin\nforward\n--tolerance\n");
}

#[test]
fn only_a_terminal_gets_colour() {
    let folder = folder_of(&[]);
    assert!(!error(run(&folder, "rules absent")).contains('\x1b'));
    let on_terminal = |setting| {
        stdout(shell(
            &folder,
            &format!("TERM=xterm NO_COLOR={setting} script -qc 'enzyme-rules rules absent' /dev/null"),
        ))
    };
    assert!(on_terminal("").starts_with('\x1b') && on_terminal("1").starts_with("error: "));
}
