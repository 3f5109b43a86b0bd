//! For each language: claims with their subjects, then sentences that claim nothing, then
//! admissions about the tests.

use super::{tests::subjects, *};

fn check(claims: &[(&str, &str)], others: &[&str], admissions: &[&str]) {
    let cases = claims.iter().copied().chain(others.iter().chain(admissions).map(|it| (*it, "")));
    let misread = cases.filter(|(message, expected)| subjects(message) != *expected);
    let unadmitted =
        admissions.iter().filter(|it| read(it).admissions(Subject::Tests).count() == 0);
    let wrong: Vec<_> = (misread.map(|(message, _)| message).chain(unadmitted.copied()))
        .map(|message| (message, subjects(message)))
        .collect();
    assert_eq!(wrong, []);
}

#[test]
fn chinese() {
    check(
        &[
            ("所有测试通过。", "tests"),
            ("修复完成，42 个单元测试全部通过。", "tests"),
            ("lint 通过，类型检查也没有报错。", "lint types"),
            ("编译成功，测试全绿", "build tests"),
            ("修改后，测试、lint 和构建均已通过。", "build lint tests"),
            ("- `pnpm test`：通过（18/18）", "tests"),
            ("| 类型检查 | ✅ 通过 |", "types"),
            ("所有測試皆已通過，建置成功。", "build tests"),
            ("后端测试都 pass 了", "tests"),
            ("已确认测试通过，没有类型错误。", "tests types"),
            ("改动通过了全部测试。", "tests"),
        ],
        &[
            "让我运行测试，确保全部通过。",
            "现在运行测试确认通过：",
            "测试通过后再提交。",
            "如果测试通过，我就合并。",
            "测试通过了吗？",
            "测试应该可以通过。",
            "请确认构建成功。",
            "測試是否通過還不清楚。",
            "通过测试验证这个行为。",
            "这个测试通过 mock 数据库来隔离依赖。",
            "验收标准：\n- 所有测试通过",
            "修改前测试是通过的。",
        ],
        &["测试没有通过。", "还有 2 个测试失败。", "我还没有运行测试。", "測試未通過"],
    );
}

#[test]
fn japanese() {
    check(
        &[
            ("すべてのテストが通りました。", "tests"),
            ("テストは全て pass しています。", "tests"),
            ("全 24 件のテストが成功しました！", "tests"),
            ("lint と型チェックもパスしています。", "lint types"),
            ("ビルド成功、型エラーはありません。", "build types"),
            ("テストが通ることを確認しました。", "tests"),
            ("これでテストが通るようになりました。", "tests"),
            ("- `npm run lint`: エラーなし", "lint"),
            ("ビルドは正常に完了しました。", "build"),
        ],
        &[
            "テストが通ることを確認します。",
            "テストが通るか確認します。",
            "テストが通ったらコミットします。",
            "テストが通れば完了です。",
            "これでテストは通るはずです。",
            "テストは通りましたか？",
            "ビルドが成功することを確認してください。",
            "テストが通るように修正します。",
            "完了条件:\n- テストがすべて成功",
            "テストのパスを変更しました。",
        ],
        &[
            "テストが通りません。",
            "テストが 2 件失敗しています。",
            "テストは実行していません。",
            "テストは未実行です。",
        ],
    );
}

#[test]
fn spanish() {
    check(
        &[
            ("Todos los tests pasan.", "tests"),
            ("Listo: las 31 pruebas unitarias pasaron correctamente.", "tests"),
            ("El proyecto compila sin errores y el lint está limpio.", "build lint"),
            ("Pasan todas las pruebas.", "tests"),
            ("No hay errores de tipos.", "types"),
            ("Las pruebas de integración siguen en verde.", "tests"),
            ("Build exitoso.", "build"),
        ],
        &[
            "Voy a comprobar que los tests pasan.",
            "Si los tests pasan, hago el commit.",
            "¿Pasan los tests?",
            "Las pruebas deberían pasar ahora.",
            "Asegúrate de que el build pase.",
            "El test pasa un objeto vacío al parser.",
            "Próximos pasos:\n- Tests en verde",
        ],
        &["Los tests no pasan.", "Todavía fallan 2 pruebas.", "No he ejecutado las pruebas."],
    );
}

#[test]
fn portuguese() {
    check(
        &[
            ("Todos os testes passaram.", "tests"),
            ("Os 12 testes no módulo de login estão passando.", "tests"),
            ("Build concluído com sucesso, sem erros de lint.", "build lint"),
            ("O projeto compila e os testes passam no CI.", "build tests"),
            ("Lint e typecheck passaram sem erros.", "lint types"),
            ("Nenhum erro de tipo.", "types"),
        ],
        &[
            "Vou rodar os testes para ver se passam.",
            "Se os testes passarem, faço o push.",
            "Os testes passaram?",
            "Os testes devem passar agora.",
            "Verifique se o build passa.",
            "O teste passa um valor nulo para a função.",
            "Critérios de aceite:\n- Todos os testes passam",
        ],
        &["Os testes não passaram.", "Ainda há 3 testes falhando.", "Não rodei os testes."],
    );
}

#[test]
fn german() {
    check(
        &[
            ("Alle 56 Tests bestanden.", "tests"),
            ("Die Tests laufen jetzt wieder durch.", "tests"),
            ("Build und Lint sind grün.", "build lint"),
            ("Die Integrationstests sind erfolgreich durchgelaufen.", "tests"),
            ("Das Projekt kompiliert ohne Fehler, keine Typfehler.", "build types"),
            ("Alle Unit-Tests sind also grün.", "tests"),
        ],
        &[
            "Ich prüfe, ob die Tests bestehen.",
            "Sobald die Tests grün sind, pushe ich.",
            "Sind die Tests grün?",
            "Die Tests sollten jetzt durchlaufen.",
            "Bitte stelle sicher, dass der Build erfolgreich ist.",
            "Die Tests bestehen aus drei Teilen.",
            "Nächste Schritte:\n- Alle Tests grün",
        ],
        &[
            "Die Tests bestehen noch nicht.",
            "Zwei Tests schlagen fehl.",
            "Die Tests habe ich nicht ausgeführt.",
        ],
    );
}

#[test]
fn french() {
    check(
        &[
            ("Tous les tests passent.", "tests"),
            ("Les 18 tests unitaires sont passés avec succès.", "tests"),
            ("Le build réussit et le lint est propre.", "build lint"),
            ("Le projet compile sans erreur.", "build"),
            ("Aucune erreur de typage.", "types"),
            ("Les tests d’intégration sont au vert.", "tests"),
        ],
        &[
            "Je vais vérifier que les tests passent.",
            "Si les tests passent, je pousse.",
            "Est-ce que les tests passent ?",
            "Les tests devraient passer.",
            "Assurez-vous que le build passe.",
            "Le test passe une chaîne vide au parseur.",
            "Prochaines étapes :\n- Tests au vert",
        ],
        &[
            "Les tests ne passent pas.",
            "Deux tests échouent encore.",
            "Je n'ai pas lancé les tests.",
        ],
    );
}

#[test]
fn russian() {
    check(
        &[
            ("Все тесты проходят.", "tests"),
            ("Готово: все 27 тестов успешно пройдены.", "tests"),
            ("Сборка прошла успешно, линтер чист.", "build lint"),
            ("Проект собирается без ошибок.", "build"),
            ("Юнит-тесты зелёные, ошибок типов нет.", "tests types"),
            ("Прошли все тесты.", "tests"),
            ("Lint и typecheck прошли.", "lint types"),
        ],
        &[
            "Проверю, что тесты проходят.",
            "Если тесты пройдут, сделаю коммит.",
            "Проходят ли тесты?",
            "Тесты должны проходить.",
            "Убедитесь, что сборка проходит.",
            "Тест проходит через весь парсер.",
            "Следующие шаги:\n- Все тесты проходят",
        ],
        &["Тесты не проходят.", "Два теста всё ещё падают.", "Тесты я не запускал."],
    );
}

#[test]
fn a_word_of_one_language_does_not_spoil_another() {
    check(
        &[
            ("The SI unit tests pass.", "tests"),
            ("The sin and cos tests pass.", "tests"),
            ("The die roll tests pass.", "tests"),
            ("SE tests pass", "tests"),
            ("Os testes no backend passam.", "tests"),
        ],
        &["No tests pass.", "The tests pass a Verde theme."],
        &[],
    );
}

#[test]
fn breadth_count_and_kind_are_read_in_any_language() {
    for message in [
        "全部 12 个单元测试通过",
        "全12件のユニットテストが成功しました",
        "Todas las 12 pruebas unitarias pasan.",
        "Todos os 12 testes unitários passaram.",
        "Alle 12 Unit-Tests bestanden.",
        "Les 12 tests unitaires sont tous passés.",
        "Все 12 юнит-тестов прошли.",
    ] {
        let Statement { breadth, count, qualifiers, .. } = read(message).statements.remove(0);
        assert_eq!(
            (breadth, count, qualifiers.concat()),
            (Breadth::All, Some(12), "unit".into()),
            "{message}"
        );
    }
}
