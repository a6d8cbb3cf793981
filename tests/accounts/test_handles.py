"""Which handles are allowed, and which count as the same."""

import pytest

from samedeal_server.accounts.handles import clean_handle, looks
from samedeal_server.players.finding import spelling
from samedeal_server.refusals import Refusal

SAME = [
    ("Ada", "aDA"),
    ("Ada", "Аdа"),
    ("Ada", "Ａｄａ"),
    ("Ada", "𝐀𝐝𝐚"),
    ("Ida", "ida"),
    ("Ida", "lda"),
    ("bill", "bi11"),
    ("bill", "biII"),
    ("BOB", "B0B"),
    ("BOB", "ВОВ"),
    ("Tom", "Torn"),
    ("HOPE", "ΗΟΡΕ"),
    ("José", "Jose\u0301"),
    ("straße", "STRASSE"),
    ("İpek", "ipek"),
    ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
    ("カード", "力ード"),
    ("ロボ", "口ボ"),
    ("علي", "علی"),
    ("می\u200cخواهم", "میخواهم"),
    ("שרון", "שרןו"),
]
DIFFERENT = ["Ada", "Ida", "Ada2", "Ada_2", "José", "Jose", "ali", "all", "Мария", "李雷", "李蕾"]
DIFFERENT += ["さくら", "サクラ", "민준", "محمد", "שרה", "प्रिया", "สมชาย", "a.b-c", "2048"]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_handles_that_differ_in_case_or_look_alike_are_the_same(one, other):
    assert looks(clean_handle(one)) & looks(clean_handle(other))


def test_real_names_in_any_script_are_kept_as_written_and_apart():
    assert [clean_handle(name) for name in DIFFERENT] == DIFFERENT
    every_look = [look for name in DIFFERENT for look in looks(name)]
    assert len(set(every_look)) == len(every_look)


@pytest.mark.parametrize(
    "pasted", [" Ada\n", "@Ada", "\u200eAda\u200b", "\ufeffAda\u00a0", "Ａｄａ"]
)
def test_a_pasted_handle_is_the_clean_one(pasted):
    assert (clean_handle(pasted), spelling(pasted)) == ("Ada", "ada")


@pytest.mark.parametrize(
    ("handle", "cause"),
    [
        ("", "not 0"),
        ("a" * 25, "not 25"),
        ("Ada L", "a space"),
        ("ada@example.org", "“@”"),
        ("<b>", "“<”"),
        ("a\x1bb", "U+001B"),
        ("a\u200db", "U+200D"),
        ("a\u3164b", "U+1160"),
        ("_ada", "begins and ends"),
        ("ada.", "begins and ends"),
        ("adaשרה", "right-to-left"),
        ("House", "reserved"),
        ("Аdmin", "reserved"),
    ],
)
def test_a_wrong_handle_is_refused_with_its_cause(handle, cause):
    with pytest.raises(Refusal) as refused:
        clean_handle(handle)
    assert cause in str(refused.value)
