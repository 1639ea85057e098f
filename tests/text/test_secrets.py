import random
import re
import string

import pytest

from learnsite.text import secrets
from tests.samples import NAMES_OF_CREDENTIALS, credentials


@pytest.mark.parametrize("index", range(len(credentials())))
def test_a_credential_is_masked_whole_and_lines_keep_their_numbers(index):
    text, value = credentials()[index]
    masked = secrets.redact(f"Before {text}\n\nAfter.")
    assert masked.count("REDACTED") == 1
    assert masked.count("\n") == text.count("\n") + 2
    assert masked.endswith("After.")
    assert value[-6:] not in masked
    assert not re.search(r"[A-Za-z0-9]{13}", masked.replace("Authorization", ""))


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-key-goes-right-here",
        "amqp://guest:guest@host",
        "postgres://user:password@localhost:5432/db",
        "amqp://${USER:-guest}:${PASS:-guest}@host",
        "https://user:<token>@host and https://host:8080/a@b and git@host:a/b",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "DB_PASSWORD=${DB_PASSWORD} and DB_PASSWORD=changeme and DB_PASSWORD=<password>",
        "API_TOKEN = os.environ['API_TOKEN'] and SECRET_KEY = settings.secret_key",
        "password: Argon2idHasher.hash(x), a secret base64Encoded.value, and Bearer YOUR_TOKEN",
        'MODEL_API_KEY=sk-abc-xxx and {"MODEL_API_KEY": "填入你的 API 密钥"}',
        "STORE_ROOT_PASSWORD=storeadmin",
        "POSTGRES_PASSWORD=postgres, (POSTGRES_PASSWORD=postgres). **NEO4J_PASSWORD=neo4j1**",
        "Authorization: Basic dXNlcjpwYXNzd29yZA== and ?access_token=eyJhbGciOiJIUzI1NiIs...",
        "The password is required. A pass is unrepresentable. auth is AuthUnauthenticated",
        "Fix the token 3f2a9c1b7e. cache_key: 9f86d081884c7d659a2feaa0c55ad015",
        "public key: 9f86d081884c7d659a2feaa0c55ad015, and mkdir -p Zq81xkT0pLm4",
        "resp_9f86d081884c7d659a2feaa0c55ad015 and token: docs/auth/v2-refresh.md",
        "![](https://example.invalid/a.png?alt=media&token=7adb460e-ba82-4eb6-baaf-507c38c03bb5)",
        "The password is Argon2id. The secret is Base64-encoded. password: SHA256-hashed",
        "GITHUB_TOKEN: required for the release",
        "Server=db;User Id=sa;Password={{ password }};",
        "-----BEGIN PRIVATE KEY----- starts a key, and -----END PRIVATE KEY----- ends it.",
        "task-0123456789abcdef0123456789abcdef01 and risk-assessment-for-the-whole-of-next-year",
    ],
)
def test_placeholders_and_look_alikes_are_left_alone(text):
    assert secrets.find(text) == []


def test_both_halves_of_a_downloaded_aws_key_are_masked():
    pair = f"AKIA{'Q7' * 8},{'r4Zt' * 10}"
    assert secrets.redact(f"Access key ID,Secret access key\n{pair}\n").endswith(
        "\nREDACTED,REDACTED\n"
    )


def test_a_password_is_masked_also_where_it_stands_alone():
    text = "| `Tide4pool-shared` |\n\nJWT_SECRET=Tide4pool-shared\n\nUse Tide4pool-shared."
    assert secrets.redact(text) == "| `REDACTED` |\n\nJWT_SECRET=REDACTED\n\nUse REDACTED."
    assert secrets.redact(text, [re.compile("Tide4")]) == text


def test_a_password_that_is_a_word_leaves_the_prose_alone():
    text = "The harbour is at postgres://app:harbour@db/main."
    assert secrets.redact(text) == "The harbour is at postgres://app:REDACTED@db/main."


@pytest.mark.parametrize(
    "alphabet", [string.ascii_letters + string.digits, string.hexdigits[:16]], ids=["mixed", "hex"]
)
def test_any_random_value_after_a_credentials_name_is_masked(alphabet):
    generator = random.Random(3)
    for name in NAMES_OF_CREDENTIALS * 20:
        value = "".join(generator.choices(alphabet, k=32))
        assert value[-8:] not in secrets.redact(f"Use {name}{value}.")
