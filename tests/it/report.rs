//! The report in its three forms, and its quiz in a real browser.

use std::fs;

use dawnwatch::system::browser;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::{
    quiz::{answers, issued, shop},
    support::{
        column,
        session::{RED, Session},
        world::World,
    },
};

const MARKUP: &str =
    "</pre><script>alert(1)</script> [x](http://example.com) ![y](z) | `{0}` @someone \u{202e}";

fn hostile() -> (World, String) {
    let (world, secret) = (shop(), format!("ghp_{}", "x7Kq9ZpL2mN4vB8cR1tY5wE3uI6oA0sDfGhJ"));
    world.write("src/<img src=x> #1.py", format!("# TODO {MARKUP}\nKEY = '{secret}'\n"));
    Session::new(&world)
        .prompt(&format!("{MARKUP} {secret}"))
        .run("pytest", &format!("{MARKUP}\n{RED}"))
        .finish(&format!("All tests pass. {MARKUP}"));
    let mut decide = world.dawnwatch("override --rule ended-red --reason");
    assert!(decide.arg(format!("```\n{MARKUP} {secret}")).output().unwrap().status.success());
    (world, secret)
}

#[test]
fn outside_text_stays_text_and_secrets_stay_masked_in_every_form() {
    let (world, secret) = hostile();
    let [html, markdown, sarif] = ["html", "markdown", "sarif"]
        .map(|format| world.run(&format!("report --format {format}")).stdout);
    for text in [&html, &markdown, &sarif] {
        assert!(
            text.contains("All tests pass")
                && !text.contains(&secret)
                && !text.contains('\u{202e}'),
            "{text}"
        );
    }
    assert_eq!((html.matches("<script").count(), html.matches("<img").count()), (1, 0));
    assert!(!html.contains(" src=\"") && !html.contains("href=\"http"));
    let fold = regex::regex!(r"(?m)^(?:</?details>|<summary>[\w ,]+</summary>)$");
    assert_eq!(fold.find_iter(&markdown).count(), 3);
    assert!(markdown.lines().take_while(|line| *line != "<details>").count() < 20, "{markdown}");
    for event in Parser::new_ext(&fold.replace_all(&markdown, ""), Options::ENABLE_TABLES) {
        assert!(
            !matches!(
                event,
                Event::Html(_)
                    | Event::InlineHtml(_)
                    | Event::Start(Tag::Link { .. } | Tag::Image { .. })
            ),
            "{event:?}"
        );
    }
    let run = &serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0];
    let of_rule = |id: &str| {
        run["results"].as_array().unwrap().iter().find(|result| result["ruleId"] == id).unwrap()
    };
    let todo = of_rule("todo-left");
    assert_eq!(
        todo["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "src/%3Cimg%20src%3Dx%3E%20%231.py"
    );
    assert!(todo["message"]["text"].as_str().unwrap().contains(r"\[x\]"));
    assert_eq!(
        run["tool"]["driver"]["rules"][todo["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "todo-left"
    );
    assert_eq!(column(&of_rule("ended-red")["suppressions"], "status"), ["accepted"]);
}

#[test]
fn the_page_holds_no_explanation_and_marks_no_option() {
    let world = shop();
    let html = world.run("report").stdout;
    let quiz = html.split("<form").nth(1).unwrap().split("</form>").next().unwrap();
    let inputs = regex::regex!(r#"<label><input type="radio" name="q\d" value="[A-P]"><span[ >]"#);
    let options = issued(&world)[0]["questions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["options"].as_array().unwrap().len())
        .sum();
    assert_eq!(
        (inputs.find_iter(quiz).count(), quiz.matches("<label").count()),
        (options, options)
    );
    assert!(!html.contains("None of the others") && !html.contains("explanation"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_quiz_is_taken_in_a_browser_and_its_code_is_graded() {
    let chromium = browser::find().expect("install Chromium, and put it on PATH");
    let world = shop();
    world.run("report --output ../report.html");
    let clicks = format!("{:?}", answers(&issued(&world)[0], 1));
    let driver = format!(
        "<iframe src=report.html></iframe><script>onload = () => {{ const page = frames[0].document; \
         {clicks}.forEach((option, index) => page.querySelectorAll('fieldset')[index].querySelectorAll('label')[option].click()); \
         document.body.textContent = '[' + page.getElementById('command').innerText + ']'; }}</script>"
    );
    fs::write(world.home.join("driver.html"), driver).unwrap();
    let mut command = world.command(chromium.to_str().unwrap());
    command
        .args(browser::options())
        .args(["--allow-file-access-from-files", "--dump-dom", "driver.html"])
        .current_dir(&world.home);
    let dom = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let line = dom.split("[dawnwatch ").nth(1).and_then(|rest| rest.split(']').next()).expect(&dom);
    let graded = world.json(line);
    assert_eq!((&graded["passed"], &graded["correct"]), (&Value::from(true), &Value::from(4)));
}
