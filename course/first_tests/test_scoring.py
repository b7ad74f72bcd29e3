from scoring import hand_value


def test_a_hand_without_an_ace():
    assert hand_value([10, 4]) == 14


def test_a_bust():
    assert hand_value([10, 9, 5]) == 0


def test_a_natural():
    assert hand_value([10, 1]) == 21.5
