import hmac

from hypothesis import given
from hypothesis import strategies as st

from domain.chance import keyed_hash


@given(st.binary(max_size=64), st.binary(max_size=200))
def test_the_keyed_hash_is_hmac_sha256(key, message):
    assert keyed_hash(key, message) == hmac.digest(key, message, "sha256")
