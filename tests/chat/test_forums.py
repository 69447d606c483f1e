def test_an_update_reads_no_room_of_a_topic_that_is_done_with(hall, monkeypatch):
    party, past = hall.party(kind="forum"), set()
    for number in range(4):
        party.chat = party.group.topic(f"Old {number}")
        past.add(party.open(1).say(0, "/cancel").id)
        hall.wait(60)
    party.chat = party.group.topic("New")
    party.open(1)
    hall.restart()
    read, backend = set(), hall.store._backend
    real = backend.read
    monkeypatch.setattr(backend, "read", lambda name, key, known: read.add(key) or real(name, key, known))
    party.tap(1, "Join")
    party.say(2, "/join").say(2, "/newgame").say(2, "/language de").people[2].leave(party.group)
    hall.wait()
    assert (party.table.names, read & past) == (("Ada", "Ben"), set())
    assert read


def test_comments_under_other_posts_do_not_bury_a_board(hall):
    party = hall.party()
    party.chat, elsewhere = party.group.channel_post("Game night"), party.group.channel_post("Other")
    board = party.start().board
    for _ in range(25):
        hall.say(party.people[1], elsewhere, "Hello")
    hall.wait(30)
    assert party.say(2, "/help").board.id == board.id
