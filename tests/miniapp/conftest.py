from contextlib import ExitStack, closing

import pytest

from tests.support.phone import Phone
from tests.support.site import Site


@pytest.fixture
def site(club):
    return Site(club)


@pytest.fixture
def served(site):
    with site.served():
        yield site


@pytest.fixture
def phone(browser, served):
    """`phone(person, room)` opens the Mini App. No page may raise an error or breach its policy."""
    with ExitStack() as stack:

        def open_phone(person, room=None, *, address=None, **options):
            init_data = person and served.init_data(person)
            opened = Phone(browser, address or served.base, init_data, room and room.id, **options)
            phones.append(stack.enter_context(closing(opened)))
            return opened

        phones = []
        yield open_phone
        assert [error for opened in phones for error in opened.errors] == []
