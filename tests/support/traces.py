"""Searches every stored byte, with the keys and whatever was set aside."""

import itertools
import os

from tests.support.postgres import sql
from tgbot.players import telegram_user

_numbers = itertools.count(5_550_001_000)


def stranger():
    """Someone whose id and name occur nowhere else."""
    number = next(_numbers)
    return telegram_user(number, f"Zébulon{number % 100_000}")


def documents(where):
    """`where` is a club or a place."""
    if where.url:
        query = "SELECT shelf || '/' || key, body FROM roundtable_{}"
        rows = sql(where.url, f"{query.format('documents')} UNION ALL {query.format('unreadable')}")
        return [(os.fsdecode(name), body) for name, body in rows]
    files = (path for path in where.folder.rglob("*") if path.is_file() and path.name != ".format")
    return [(str(path.relative_to(where.folder)).removesuffix(".json"), path.read_bytes()) for path in files]


def holding(where, *texts):
    """The names of the documents that have any of these texts."""
    return sorted(
        name for name, body in documents(where) if any(t in name or t.encode() in body for t in texts)
    )


def traces(where, user):
    return holding(where, user.id, str(user.identity.telegram), user.name)


def damage(where, name, change=lambda body: body[:-9]):
    """Cut a document short behind its store's back, or plant one. A running store may not notice."""
    body = change(dict(documents(where)).get(name))
    if where.url:
        sql(where.url, "DELETE FROM roundtable_documents WHERE shelf || '/' || key = %s", name)
        sql(
            where.url,
            "INSERT INTO roundtable_documents VALUES (%s, %s, 7, now(), %s, 2)",
            *name.split("/"),
            body,
        )
    else:
        (where.folder / f"{name}.json").write_bytes(body)
