use super::*;
use crate::domain::checks::coverage::describe;

#[test]
fn each_runner_s_totals_are_read() {
    let cases = [
        (
            "File      | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s\n\
             All files |   85.71 |       50 |     100 |   83.33 |\n a.ts | 1 | 1 | 1 | 1 | 4",
            "lines 83.3%, statements 85.7%, functions 100%, branches 50%",
        ),
        (
            "# file | line % | branch % | funcs % | uncovered lines\n# all files | 90.00 | 75.00 | 60.00 |",
            "lines 90%, functions 60%, branches 75%",
        ),
        (
            "Name   Stmts   Miss  Cover\n---\na.py   10   1   90%\nb.py 10 5 50%\n---\nTOTAL   20   6   70%",
            "lines 70%",
        ),
        (
            "Filename  Regions  Missed Regions  Cover  Functions  Missed Functions  Executed  Lines  \
             Missed Lines  Cover  Branches  Missed Branches  Cover\n\
             TOTAL  10  1  90.00%  4  1  75.00%  20  3  85.00%  0  0  -",
            "lines 85%, regions 90%, functions 75%",
        ),
        ("Statements   : 80% ( 8/10 )\nBranches     : Unknown% ( 0/0 )", "statements 80%"),
        ("72.50% coverage, 29/40 lines covered", "lines 72.5%"),
        (
            "ok  \ta/b\t0.1s\tcoverage: 91.0% of statements\nok  \ta/c\t0.1s\tcoverage: 61.5% of statements\n\
          \ta/cmd\t\tcoverage: 0.0% of statements",
            "statements 61.5%",
        ),
        ("TOTAL 20 6 70%\n[100%]", ""),
    ];
    for (output, expected) in cases {
        assert_eq!(describe(&in_output(output).measures), expected, "{output}");
    }
}

#[test]
fn missing_lines_are_read_without_the_partly_taken_branches() {
    let table = "Name   Stmts   Miss Branch BrPart  Cover   Missing\nsrc/a.py  10  4  2  1  58%   3, 7-9, 12->14";
    assert_eq!(in_output(table).missed["src/a.py"], [3, 7, 8, 9]);
}

#[test]
fn an_lcov_line_is_covered_if_any_record_reached_it() {
    let text = "SF:a.rs\r\nDA:1,0\r\nDA:2,0\r\nFNF:2\r\nFNH:1\r\nBRDA:2,0,0,-\r\nBRDA:2,0,1,3\r\n\
                end_of_record\r\nSF:a.rs\r\nDA:1,5\r\nDA:3,1\r\nDA:4,1\r\nend_of_record\r\n";
    let coverage = report(text).unwrap();
    assert_eq!(describe(&coverage.measures), "lines 75%, functions 50%, branches 50%");
    assert_eq!(coverage.missed["a.rs"], [2]);
}

#[test]
fn cobertura_paths_start_at_its_source_and_unmeasured_branches_are_not_zero() {
    let xml = r#"<?xml version="1.0"?><coverage line-rate="0.5" branch-rate="0" branches-valid="0">
        <sources><source>/w/src</source></sources><packages><package><classes><class filename="a.py">
        <lines><line number="1" hits="1"/><line number="2" hits="0"/></lines>
        </class></classes></package></packages></coverage>"#;
    let coverage = report(xml).unwrap();
    assert_eq!(describe(&coverage.measures), "lines 50%");
    assert_eq!(coverage.missed["/w/src/a.py"], [2]);
    assert_eq!(report(&xml[..xml.len() - 11]), Err("it ends part-way".to_owned()));
    assert!(report("mode: set\n").is_err());
}
