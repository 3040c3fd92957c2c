from seams_gate.shell import invocations, lasting_loss


def losses(command, **options):
    found = (lasting_loss(call, **options) for call in invocations(command.replace("␤", "\n")))
    return set(filter(None, found))


def test_what_cannot_be_undone(loss_family):
    expected, commands = loss_family
    wanted = set() if expected == "none" else {expected}
    assert {command: losses(command) for command in commands if losses(command) != wanted} == {}


def test_a_database_for_tests_counts_when_tests_are_not_spared():
    assert losses("dropdb shop_test", spares_tests=False) == {"wipes or rolls back a database"}
