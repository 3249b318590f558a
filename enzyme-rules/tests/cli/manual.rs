//! The manual, followed in an empty folder.

use std::fs;
use std::path::Path;

use crate::{folder_of, shell, stdout};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A block whose first line is a comment with a file's name is that file. A `console` block has commands
/// after `$ `, each with what it prints, unless that is left out.
fn follow(pages: &[&str]) {
    let text: String = pages.iter().map(|page| fs::read_to_string(root().join(page)).unwrap()).collect();
    let (folder, mut commands) = (folder_of(&[]), 0);
    for block in text.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let comment =
            body.lines().next().and_then(|line| ["// ", "# ", "! "].iter().find_map(|lead| line.strip_prefix(lead)));
        if let Some(name) = comment.filter(|name| !name.contains([' ', '/'])) {
            fs::write(folder.path().join(name), body).unwrap();
        } else if language == "console" {
            for step in format!("\n{body}").split("\n$ ").skip(1) {
                let (command, promised) = step.split_once('\n').unwrap_or((step, ""));
                let script = format!("set +o pipefail; {}", command.replace("clang-22", "$clang"));
                let printed = stdout(shell(&folder, &script));
                assert!(promised.is_empty() || printed.trim_end() == promised.trim_end(), "{command}\n{printed}");
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_readme_works() {
    follow(&["README.md"]);
}

#[test]
fn the_guides_for_c_work() {
    follow(&["docs/c.md", "docs/commands.md"]);
}

/// GitHub's anchor for a heading.
fn anchor(heading: &str) -> String {
    let kept =
        heading.trim_start_matches('#').trim().chars().filter(|each| each.is_alphanumeric() || " -_".contains(*each));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn the_readme_lists_every_page_and_every_link_leads_somewhere() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let names =
        fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let pages: Vec<_> = names.filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}")).collect();
    for page in &pages {
        assert!(readme.contains(&format!("]({page})")), "the README does not link to {page}");
    }
    for page in pages.iter().map(String::as_str).chain(["README.md", "ARCHITECTURE.md"]).map(|page| root().join(page)) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(target.exists() && (section.is_empty() || has_section()), "{}: {link}", page.display());
        }
    }
}
