#include "base/error.h"
#include "base/sha256.h"

#include "chicane/track.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static void assert_digest(const char *message, size_t size, const char *expected) {
    uint8_t digest[SHA256_SIZE];
    char text[2 * SHA256_SIZE + 1];
    chi_sha256(message, size, digest);
    for (size_t i = 0; i < SHA256_SIZE; i++) {
        chi_format(text + 2 * i, 3, "%02x", (unsigned)digest[i]);
    }
    assert_string_equal(text, expected);
}

/* The examples that NIST publishes with FIPS 180. */
static void digests_match_the_standard(void **state) {
    (void)state;
    static char million[1000000];
    memset(million, 'a', sizeof million);
    assert_digest(NULL, 0, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    assert_digest("abc", 3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_digest("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 56,
                  "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    assert_digest(million, sizeof million, "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

static void no_bytes_have_the_well_known_cid(void **state) {
    (void)state;
    char cid[CHI_CID_SIZE];
    chi_compute_cid("", 0, cid);
    assert_string_equal(cid, "bafkreihdwdcefgh4dqkjv67uzcmw7ojee6xedzdetojuzjevtenxquvyku");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(digests_match_the_standard),
                                       cmocka_unit_test(no_bytes_have_the_well_known_cid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
