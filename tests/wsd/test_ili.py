from wsd.engine.ili import Witness, choose_sense

BANK = {"money-n": 20.0, "shore-n": 10.0, "slope-n": 2.0, "row-n": 1.0}


def witness(text, language, *concepts):
    return Witness(text, language, "word", {key: 9.0 - rank for rank, key in enumerate(concepts)})


def test_with_no_translation_the_commonest_sense_wins():
    assert choose_sense("en", BANK, [])[:3] == ("money-n", 20 / 33, 4)


def test_a_translation_that_shares_nothing_changes_nothing():
    choice = choose_sense("en", BANK, [witness(1, "fr", "other-n")])
    assert (choice.concept, choice.kept, choice.shared) == ("money-n", 4, [("fr", "word", 0)])


def test_of_the_senses_left_the_commonest_wins():
    choice = choose_sense("en", BANK, [witness(1, "fr", "slope-n", "shore-n")])
    assert (choice.concept, choice.kept) == ("shore-n", 2)


def test_translations_narrow_together():
    both = [witness(1, "fr", "shore-n", "slope-n"), witness(2, "it", "slope-n", "money-n")]
    choice = choose_sense("en", BANK, both)
    assert (choice.concept, choice.kept) == ("slope-n", 1)


def test_two_words_of_one_translation_have_one_vote():
    witnesses = [witness(1, "fr", "row-n"), witness(1, "fr", "row-n"), witness(2, "it", "shore-n")]
    assert choose_sense("en", BANK, witnesses).concept == "shore-n"


def test_other_languages_go_by_the_english_words_counts():
    assert choose_sense("fr", BANK, [witness(1, "en", "slope-n", "shore-n")]).concept == "slope-n"
