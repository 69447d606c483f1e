"""The true things that can be said for or against a seat or a team. They come from the public board alone."""

from collections.abc import Iterator

from tgbot.game import Board, Fact, Proposal, Reason, rounds, standing


def against(board: Board, seat: int) -> list[Reason]:
    """Strongest first."""
    failed, passed = _went(board, success=False), _went(board, success=True)
    return [
        *_both("on_both_failed", [seat in team.team for team in failed]),
        *_both("approved_both_failed", [_voted(team, seat, approve=True) for team in failed]),
        *(Reason("reported_evil", speaker) for speaker in _reporters(board, seat, "evil")),
        *(Reason("led_failed", team.quest) for team in failed if team.leader == seat),
        *(Reason("on_failed", team.quest) for team in failed if seat in team.team),
        *(Reason("approved_failed", team.quest) for team in failed if _voted(team, seat, approve=True)),
        *(Reason("rejected_passed", team.quest) for team in passed if _voted(team, seat, approve=False)),
    ]


def in_favour(board: Board, seat: int) -> list[Reason]:
    """Strongest first."""
    failed, passed = _went(board, success=False), _went(board, success=True)
    never_failed = not any(seat in team.team for team in failed)
    return [
        *_both("on_both_passed", [seat in team.team for team in passed]),
        *_both("rejected_both_failed", [_voted(team, seat, approve=False) for team in failed]),
        *(Reason("reported_good", speaker) for speaker in _reporters(board, seat, "good")),
        *(Reason("rejected_failed", team.quest) for team in failed if _voted(team, seat, approve=False)),
        *(Reason("led_passed", team.quest) for team in passed if team.leader == seat),
        *(Reason("on_passed", team.quest) for team in passed if seat in team.team),
        *([Reason("never_failed")] if failed and never_failed else []),
    ]


def for_team(board: Board, team: Proposal) -> list[Reason]:
    """What spoke for a team when it was named, strongest first."""
    earlier = [other for played in rounds(board.events[: team.place]) for other in played.proposals]
    failed, passed = (_members(board, success, before=team.place) for success in (False, True))
    attempt = next(len(played.proposals) for played in rounds(board.events[: team.place + 1])[::-1])
    true = {
        Reason("last_chance"): attempt == board.rules.rejections.limit,
        Reason("opening"): not failed and not passed,
        Reason("proven"): 2 * len((passed - failed) & set(team.team)) > len(team.team),
        Reason("avoiding"): bool(failed) and failed.isdisjoint(team.team),
        Reason("fresh"): bool(earlier) and all(other.team != team.team for other in earlier),
    }
    return [reason for reason, holds in true.items() if holds]


def against_team(board: Board, team: Proposal, voter: int) -> list[Reason]:
    true = {
        Reason("tainted"): not _members(board, success=False, before=team.place).isdisjoint(team.team),
        Reason("left_out"): voter not in team.team,
    }
    return [reason for reason, holds in true.items() if holds]


def _went(board: Board, success: bool) -> list[Proposal]:
    """The teams that went on a quest with that result, newest first."""
    return [
        played.proposals[-1]
        for played in rounds(board.events)[::-1]
        if played.result and played.result.team and played.result.success == success
    ]


def _members(board: Board, success: bool, before: int) -> set[int]:
    return {seat for team in _went(board, success) if team.place < before for seat in team.team}


def _voted(team: Proposal, seat: int, approve: bool) -> bool:
    return team.approvals is not None and (seat in team.approvals) == approve


def _both(fact: Fact, holds: list[bool]) -> Iterator[Reason]:
    if holds == [True, True]:
        yield Reason(fact)


def _reporters(board: Board, seat: int, side: str) -> list[int]:
    reports = (
        said for said in standing(board.statements) if (said.topic, said.value) == (("report", seat), side)
    )
    return [said.by for said in reports if said.by != seat]
