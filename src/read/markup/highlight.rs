//! Colours for fenced code, as classes that the stylesheet knows.

use synoptic::TokOpt;

use super::safe_html::SafeHtml;

/// The highlighter is not linear in the length of a line, so what is no hand-written sample stays plain.
const MAX_BYTES: usize = 20_000;
const MAX_LINE_BYTES: usize = 500;
/// The highlighter turns tabs into spaces. At one each, its tokens still measure out the line as it was written.
const TAB_WIDTH: usize = 1;

pub fn write(out: &mut SafeHtml, language: &str, code: &str) {
    let lines: Vec<String> = code.lines().map(String::from).collect();
    let is_sample =
        code.len() <= MAX_BYTES && lines.iter().all(|line| line.len() <= MAX_LINE_BYTES);
    if !is_sample {
        return out.text(code);
    }
    let Some(mut highlighter) = synoptic::from_extension(&extension(language), TAB_WIDTH) else {
        return out.text(code);
    };
    highlighter.run(&lines);
    for (number, line) in lines.iter().enumerate() {
        let mut written = line.chars();
        let mut as_written = |token: &str| {
            written
                .by_ref()
                .take(token.chars().count())
                .collect::<String>()
        };
        for token in highlighter.line(number, line) {
            match token {
                TokOpt::Some(text, kind) => {
                    out.open("span", &[("class", &format!("code-{kind}"))]);
                    out.text(&as_written(&text));
                    out.close("span");
                }
                TokOpt::None(text) => out.text(&as_written(&text)),
            }
        }
        out.text("\n");
    }
}

fn extension(language: &str) -> String {
    let name = language
        .split([' ', ',', '{'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let extension = match name.as_str() {
        "rust" => "rs",
        "python" | "pycon" => "py",
        "javascript" | "jsx" | "mjs" | "cjs" => "js",
        "typescript" => "ts",
        "shell" | "zsh" | "console" => "sh",
        "golang" => "go",
        "kotlin" => "kt",
        "csharp" => "cs",
        "haskell" => "hs",
        "jsonc" | "json5" => "json",
        "ini" => "toml",
        "patch" => "diff",
        _ => return name,
    };
    extension.to_owned()
}
